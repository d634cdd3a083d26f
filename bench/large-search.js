// usage: node bench/large-search.js learn|time|exact LIBRARY QUERIES
// Each step has a process of its own, so that its memory is its own.
import { describe } from '../dist/index.js';
import { hostFor } from '../dist/node/run/host.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { LibraryRanker } from '../dist/node/store/library/ranker.js';

const [step, path, folder] = process.argv.slice(2);
const host = hostFor({});
const queries = step === 'learn' ? [] : await describe(folder);
const opened = performance.now();

await withLibrary(path, false, async (database) => {
  const ranker = new LibraryRanker(database, path);
  if (step === 'learn') return ranker.update(host);
  const rank = ({ values }) => ranker.rank([{ fingerprints: [values] }], { top: 10, exact: step === 'exact' }, host);
  await rank(queries[0]);
  const result = { openSeconds: (performance.now() - opened) / 1000, milliseconds: [], hits: [] };
  for (const query of queries) {
    const start = performance.now();
    const [{ hits }] = await rank(query);
    result.milliseconds.push(performance.now() - start);
    result.hits.push(hits.map((hit) => hit.path));
  }
  console.log(JSON.stringify(result));
});
