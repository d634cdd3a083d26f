import { setImmediate } from 'node:timers/promises';
import { sizeOf } from '../api/search.js';
import type { Description } from '../descriptors/descriptors.js';
import { highest } from '../learn/neighbours.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';
import { type Collection, listed } from './collection.js';
import type { Hit } from './wire.js';

/** The meshes most like a fingerprint, best first. A mesh of the collection does not find itself. */
export async function similarTo(collection: Collection, query: Description, top: number): Promise<Hit[]> {
  const queryCodes = searchCodes([query.values as Int8Array]);
  let hits: Hit[] = [];
  for (const { members, codes } of collection.pages) {
    const { data } = shapeSimilarities(queryCodes, codes);
    const found = highest(data, top, (row) => members[row] !== query && collection.holds(members[row])).map((row) => ({
      ...listed(members[row]),
      similarity: data[row],
      relativeSize: sizeOf(members[row]) / sizeOf(query),
    }));
    hits = [...hits, ...found].sort((a, b) => b.similarity - a.similarity).slice(0, top);
    await setImmediate();
  }
  return hits;
}
