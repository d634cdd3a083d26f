export { dae } from './collada/collada.js';
export { fbx } from './fbx/fbx.js';
