export { readPlainFacets } from './facets';
export { tokenize } from './tokenize';
export { readTriangles } from './triangles';
