// The libraries that the larger formats need, each loaded when a file first asks for it. The readers import this as
// `#decoders`, for which a bundler takes `browser/decoders.ts`.

export const decoders = {
  zip: () => import('@zip.js/zip.js/lib/zip-core-native.js'),
  gltf: () => import('./gltf-decoder.js'),
  usd: () => import('./usd/parsers.js'),
  meshopt: () => import('meshoptimizer/decoder'),
  draco: async () => (await import('draco3dgltf')).default.createDecoderModule(),
  laz: async (options: EmscriptenOptions) => (await import('laz-perf')).createLazPerf(options),
  occt: async (options: EmscriptenOptions) => (await import('occt-import-js')).default(options),
  zlib: () => import('fflate'),
  xml: () => import('saxen'),
};
