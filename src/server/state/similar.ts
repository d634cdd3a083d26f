import { setImmediate } from 'node:timers/promises';
import type { Description } from '../../descriptors/descriptors.js';
import { sizeOf } from '../../descriptors/descriptors.js';
import { searchCodes, shapeSimilarities } from '../../search/similarity.js';
import { TopHits } from '../../search/top-hits.js';
import type { Hit } from '../wire.js';
import { listed, type Member, type ServedMeshes } from './served-meshes.js';

/** The meshes most like a fingerprint, best first. A mesh of the collection does not find itself. */
export async function similarTo(collection: ServedMeshes, query: Description, top: number): Promise<Hit[]> {
  const queryCodes = searchCodes([query.values as Int8Array]);
  const hits = new TopHits<Member>(top);
  for (const { members, codes } of collection.pages) {
    const { data } = shapeSimilarities(queryCodes, codes);
    hits.add(members, data, (member) => member !== query && collection.holds(member));
    await setImmediate();
  }
  return hits
    .best()
    .map(({ entry, similarity }) => ({ ...listed(entry), similarity, relativeSize: sizeOf(entry) / sizeOf(query) }));
}
