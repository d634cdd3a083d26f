// Bundles the command line and its workers into dist/command. Node loads a few files far sooner than two hundred.
import { chmodSync, writeFileSync } from 'node:fs';
import { build } from 'vite';

for (const entry of [
  'cli',
  'node/workers/process-entry',
  'node/workers/thread-entry',
  'node/onnx/gpu-probe',
  'server/background/background-entry',
]) {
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
          // Less text is parsed sooner. Names stay, for stack traces and profiles.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
          // Workers are found beside the file that starts them.
          chunkFileNames: '[name]-[hash].js',
          codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
        },
      },
    },
  });
}
writeFileSync('dist/cli.js', "#!/usr/bin/env node\nimport './command/cli.js';\n");
chmodSync('dist/cli.js', 0o755);
