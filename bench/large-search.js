// usage: node bench/large-search.js open|time|exact LIBRARY QUERIES
// Each step has a process of its own, so that its memory is its own.
import { describe, openLibrary } from '../dist/index.js';
import { expandInputs } from '../dist/node/inputs/expand.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { scanLibrary } from '../dist/node/store/library/nearest.js';

const [step, path, folder] = process.argv.slice(2);
const queries = (await expandInputs(folder)).map((item) => item.path);

if (step === 'exact') {
  const fingerprints = (await describe(queries)).map(({ values }) => values);
  const ranked = await withLibrary(path, false, (database) => scanLibrary(database, fingerprints, 10));
  console.log(JSON.stringify({ ...ranked.map((hits) => hits.map(({ entry }) => entry.path)) }));
} else {
  const opened = performance.now();
  const library = await openLibrary(path);
  await library.search({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const result = { openSeconds: (performance.now() - opened) / 1000, milliseconds: [], hits: [] };
  for (const query of step === 'time' ? queries : []) {
    const start = performance.now();
    result.hits.push((await library.search(query)).map((hit) => hit.path));
    result.milliseconds.push(performance.now() - start);
  }
  library.close();
  console.log(JSON.stringify(result));
}
