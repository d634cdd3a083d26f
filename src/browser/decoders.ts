// `formats/decoders.ts` for browsers. scripts/build-browser.js makes each library one file that a bundler only copies,
// so that it needs no settings, meets no Node import, and cannot fold megabytes into the worker.
import { MeshkindError } from '../base/errors.js';
import type { decoders as inNode } from '../formats/decoders.js';

function unloaded(error: Error): never {
  throw new MeshkindError('WORKER_FAILED', `the reader for its format did not load (${error.message}); try again`);
}

function load(script: URL) {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ script.href).catch(unloaded);
}

async function start(script: URL, binary: URL, options?: EmscriptenOptions) {
  return (await load(script)).default({ ...options, locateFile: () => binary.href }).catch(unloaded);
}

export const decoders: typeof inNode = {
  zip: () => load(new URL('./libraries/zip.js', import.meta.url)),
  gltf: () => load(new URL('./libraries/gltf.js', import.meta.url)),
  usd: () => load(new URL('./libraries/usd.js', import.meta.url)),
  meshopt: () => load(new URL('./libraries/meshopt.js', import.meta.url)),
  draco: () =>
    start(
      new URL('./libraries/draco.js', import.meta.url),
      new URL('draco3dgltf/draco_decoder_gltf.wasm', import.meta.url),
    ),
  laz: (options) =>
    start(
      new URL('./libraries/laz.js', import.meta.url),
      new URL('laz-perf/lib/worker/laz-perf.wasm', import.meta.url),
      options,
    ),
  occt: (options) =>
    start(
      new URL('./libraries/occt.js', import.meta.url),
      new URL('occt-import-js/dist/occt-import-js.wasm', import.meta.url),
      options,
    ),
  zlib: () => load(new URL('./libraries/zlib.js', import.meta.url)),
  xml: () => load(new URL('./libraries/xml.js', import.meta.url)),
};
