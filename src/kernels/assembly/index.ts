export * from './algebra/index';
export * from './descriptors/index';
export { allocate, mark, release } from './memory';
export * from './mesh/index';
export * from './points/index';
export * from './text/index';
