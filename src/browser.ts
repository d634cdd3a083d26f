export { type ErrorCode, isSkipped, MeshkindError, type Skipped } from './base/errors.js';
export {
  type Classifier,
  type ClassifyOptions,
  openClassifier,
  type RunOptions,
  readMesh,
} from './browser/classifier.js';
export type { MeshInput } from './browser/inputs.js';
export type { Mesh } from './mesh/mesh.js';
export type { Classification } from './methods/classification.js';
