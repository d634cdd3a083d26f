export { findCreases } from './creases';
export { pointNeighbours } from './neighbours';
export { fitPlanes, neighbourOffsets, sharpenNormals, spreadPlanes } from './normals';
export { orientNormals, visibilityVotes } from './orient';
