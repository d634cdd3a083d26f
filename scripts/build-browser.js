// Makes each library of src/browser/decoders.ts one module that imports nothing, with its licence beside it.
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const LIBRARIES = {
  zip: '@zip.js/zip.js/lib/zip-core-native.js',
  gltf: '../dist/formats/gltf-decoder.js',
  usd: '../dist/formats/usd/parsers.js',
  meshopt: 'meshoptimizer/decoder',
  draco: 'draco3dgltf/draco_decoder_gltf_nodejs.js',
  laz: 'laz-perf/lib/worker/laz-perf.js',
  occt: 'occt-import-js',
  zlib: 'fflate/browser',
  xml: 'saxen',
};

for (const [name, specifier] of Object.entries(LIBRARIES)) {
  await build({
    configFile: false,
    publicDir: false,
    // Vite would warn of each branch for Node in them, which a browser never takes.
    logLevel: 'error',
    build: {
      outDir: 'dist/browser/libraries',
      emptyOutDir: false,
      license: { fileName: `${name}.licence.md` },
      lib: { entry: fileURLToPath(import.meta.resolve(specifier)), formats: ['es'], fileName: name },
      rolldownOptions: { output: { codeSplitting: false, minify: true } },
    },
  });
}
