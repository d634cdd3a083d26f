// Libraries of made fingerprints, which need no files.
import { range } from '../../src/base/arrays.js';
import { seededRandom } from '../../src/base/random.js';
import { describe } from '../../src/index.js';
import { hostFor } from '../../src/node/run/host.js';
import { withLibrary } from '../../src/node/store/library/database.js';
import { RECIPE_KEY } from '../../src/node/store/library/entries.js';
import { LibraryRanker } from '../../src/node/store/library/ranker.js';
import { inTransaction } from '../../src/node/store/transaction.js';
import { generated } from './meshes.js';

export const KINDS = ['chair', 'table', 'dog', 'mug'];
/** Row r is of kind r mod 4, here and among the blends. */
export const seeds = await describe(range(80).map((row) => generated(KINDS[row % 4], row)));

export const kindOf = ({ path }) => path.split('/')[2];

/** Blends of two shapes of one kind. */
export function blends(count) {
  const random = seededRandom(1);
  return range(count).map((row) => {
    const [a, b] = [0, 1].map(() => seeds[4 * Math.floor(20 * random()) + (row % 4)].values);
    const share = random();
    const values = new Int8Array(a.length);
    for (let at = 0; at < a.length; at++) values[at] = Math.round(share * a[at] + (1 - share) * b[at]);
    return { path: `/made/${KINDS[row % 4]}/${row}.stl`, hash: `hash ${row}`, extents: [3, 2, 1], values };
  });
}

/** Adds or replaces rows, and learns nothing. */
export function store(library, meshes) {
  return withLibrary(library, true, (database) => {
    const insert = database.prepare(`
      INSERT INTO meshes (path, file, given, stamp, hash, recipe, extents, fingerprint) VALUES (?1, ?1, ?1, '', ?2, ?3, '[3,2,1]', ?4)
      ON CONFLICT (path) DO UPDATE SET hash = ?2, recipe = ?3, fingerprint = ?4`);
    inTransaction(database, () => {
      for (const { path, hash, values } of meshes) insert.run([path, hash, RECIPE_KEY, Buffer.from(values)]);
    });
  });
}

export function learn(library) {
  return withLibrary(library, false, (database) => new LibraryRanker(database, library).update(hostFor({})));
}

/** `query` is a fingerprint, or several. */
export function rank(library, query, { top = 10, filter, exact, ...options } = {}) {
  return withLibrary(library, false, async (database) => {
    const ranker = new LibraryRanker(database, library);
    return (await ranker.rank([{ fingerprints: [query].flat(), filter }], { top, exact }, hostFor(options)))[0];
  });
}
