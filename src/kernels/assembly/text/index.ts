export { readPlainFacets } from './facets';
export { readTriangles, readVertices } from './tables';
export { tokenize } from './tokenize';
