// The two parsers of three.js that meshkind uses. The build puts them in this module's place, so three.js is not installed.
export { USDAParser } from 'three/examples/jsm/loaders/usd/USDAParser.js';
export { USDCParser } from 'three/examples/jsm/loaders/usd/USDCParser.js';
