// The parts of glTF-Transform that the reader uses.
export { MathUtils, WebIO } from '@gltf-transform/core';
export { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
