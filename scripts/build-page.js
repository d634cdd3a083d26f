// Bundles the web page, so that its libraries need not be installed with meshkind.
import { resolve } from 'node:path';
import { build } from 'vite';

export async function buildPage(folder) {
  await build({
    root: 'src/web',
    configFile: false,
    logLevel: 'warn',
    build: {
      outDir: resolve(folder),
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
}
