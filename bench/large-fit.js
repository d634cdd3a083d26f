// usage: node bench/large-fit.js LIBRARY
// Times the fit alone, on a labelled library's fingerprints.

import { fitModel } from '../dist/methods/fit.js';
import { hostFor } from '../dist/node/run/host.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { meshPages } from '../dist/node/store/library/ranking/meshes.js';
import { Spool } from '../dist/node/store/spool.js';

const [spool, examples] = [new Spool(), []];
await withLibrary(process.argv[2], false, (database) => {
  for (const page of meshPages(database))
    for (const { fingerprint, ...entry } of page) examples.push({ ...entry, values: spool.keep(fingerprint) });
});
const start = performance.now();
await fitModel(examples, {}, hostFor({}));
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
