// Type-checks the web page and bundles it into dist/page, so that its libraries need not be installed with meshkind.
import { execSync } from 'node:child_process';
import { build } from 'vite';

try {
  execSync('tsc -p src/web', { stdio: 'inherit' });
} catch {
  process.exit(1);
}
await build({
  root: 'src/web',
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir: '../../dist/page',
    emptyOutDir: true,
    // The map's worker is an entry, since the licences of a bundle made for a worker are left out.
    rolldownOptions: {
      input: { page: 'src/web/index.html', layout: 'src/web/views/map/layout.worker.ts' },
      output: { entryFileNames: '[name].js' },
    },
    // The server's content policy allows no data URL.
    assetsInlineLimit: 0,
    // Browsers with light-dark(), which would otherwise be rewritten in a way that ignores the theme's switch.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 800,
    license: { fileName: 'licences.md' },
  },
});
