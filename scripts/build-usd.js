// Puts the USD parsers of three.js in the place of the module that imports them, so that users need not install it all.
import { build } from 'vite';

await build({
  configFile: false,
  publicDir: false,
  logLevel: 'error',
  build: {
    outDir: 'dist/formats/usd',
    emptyOutDir: false,
    license: { fileName: 'parsers.licence.md' },
    lib: { entry: 'dist/formats/usd/parsers.js', formats: ['es'], fileName: 'parsers' },
  },
});
