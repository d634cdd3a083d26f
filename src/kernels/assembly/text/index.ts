export { readPlainFacets } from './facets';
export { tokenize } from './tokenize';
