// Bundles the command line and its workers into dist/command. Node loads a few files far sooner than two hundred.
import { chmodSync, writeFileSync } from 'node:fs';
import { build } from 'vite';

for (const entry of ['cli', 'node/process-entry', 'node/thread-entry', 'node/gpu-probe', 'server/job-entry']) {
  await build({
    configFile: false,
    publicDir: false,
    // The methods that a page loads on demand are loaded at once here, of which Vite would warn.
    logLevel: 'error',
    ssr: { external: true },
    build: {
      ssr: `dist/${entry}.js`,
      outDir: 'dist/command',
      emptyOutDir: false,
      rolldownOptions: {
        output: {
          // Workers are found beside the file that starts them, and jobs by their functions' names.
          chunkFileNames: '[name]-[hash].js',
          keepNames: true,
          codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
        },
      },
    },
  });
}
writeFileSync('dist/cli.js', "#!/usr/bin/env node\nimport './command/cli.js';\n");
chmodSync('dist/cli.js', 0o755);
