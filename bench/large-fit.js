// usage: node bench/large-fit.js LIBRARY
// Times the fit alone, on a labelled library's fingerprints.
import { hostFor } from '../dist/api/run.js';
import { fitModel } from '../dist/methods/fit.js';
import { withLibrary } from '../dist/node/library/database.js';
import { storedPages } from '../dist/node/library/entries.js';
import { Spool } from '../dist/node/spool.js';

const [spool, examples] = [new Spool(), []];
await withLibrary(process.argv[2], false, (database) => {
  for (const page of storedPages(database))
    for (const { fingerprint, ...entry } of page) examples.push(spool.keep({ ...entry, values: fingerprint }));
});
const start = performance.now();
await fitModel(examples, {}, hostFor({}));
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
