// usage: node bench/large-search.js grow|learn|time|exact LIBRARY MODELNET10 SIZE
// Each step has a process of its own, so that its memory is its own.
import { groupBy, spans } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { describe } from '../dist/index.js';
import { listDataset } from '../dist/node/datasets/dataset.js';
import { hostFor } from '../dist/node/run/host.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { RECIPE_KEY } from '../dist/node/store/library/entries.js';
import { LibraryRanker } from '../dist/node/store/library/ranker.js';
import { inTransaction } from '../dist/node/store/transaction.js';

const ROWS_A_TRANSACTION = 5000;
/** A derived fingerprint is up to this share of another of its class. */
const MOST_BLENDED = 0.5;
/** One test mesh in this many is a query. */
const QUERY_STEP = 12;

const [step, path, folder, size] = process.argv.slice(2);
const host = hostFor({});

async function described(split, every = 1) {
  const items = (await listDataset(folder, {})).items
    .filter((item) => item.split === split)
    .filter((_, row) => row % every === 0);
  const meshes = await describe(items.map((item) => item.path));
  return meshes.flatMap(({ values }, row) => (values ? { values, label: items[row].label } : []));
}

/** Each training mesh, and then blends of it with others of its class. */
async function grow(database) {
  const seeds = await described('train');
  const classes = new Map(groupBy(seeds, ({ label }) => label).map((members) => [members[0].label, members]));
  const insert = database.prepare(`
    INSERT INTO meshes (path, file, given, stamp, hash, label, recipe, extents, fingerprint)
    VALUES (?1, ?1, ?1, '', ?2, ?3, ?4, '[3,2,1]', ?5)`);
  const random = seededRandom(0);
  const add = (row) => {
    const { label, values } = seeds[row % seeds.length];
    const other = classes.get(label)[Math.floor(random() * classes.get(label).length)].values;
    const share = row < seeds.length ? 0 : Math.round(256 * MOST_BLENDED * random());
    const blend = Buffer.allocUnsafe(values.length);
    for (let at = 0; at < blend.length; at++) blend[at] = ((256 - share) * values[at] + share * other[at] + 128) >> 8;
    insert.run([`/derived/${row}.stl`, `${random()} ${row}`, label, RECIPE_KEY, blend]);
  };
  for (const [start, end] of spans(Number(size), ROWS_A_TRANSACTION))
    inTransaction(database, () => {
      for (let row = start; row < end; row++) add(row);
    });
}

async function ask(ranker) {
  const queries = await described('test', QUERY_STEP);
  const opened = performance.now();
  const rank = ({ values }) => ranker.rank([{ fingerprints: [values] }], { top: 10, exact: step === 'exact' }, host);
  await rank(queries[0]);
  const result = { openSeconds: (performance.now() - opened) / 1000, milliseconds: [], right: [], hits: [] };
  for (const query of queries) {
    const start = performance.now();
    const [{ hits }] = await rank(query);
    result.milliseconds.push(performance.now() - start);
    result.right.push(hits[0].label === query.label);
    result.hits.push(hits.map((hit) => hit.path));
  }
  console.log(JSON.stringify(result));
}

await withLibrary(path, step === 'grow', (database) => {
  if (step === 'grow') return grow(database);
  const ranker = new LibraryRanker(database, path);
  return step === 'learn' ? ranker.update(host) : ask(ranker);
});
