import type { Description } from '../../descriptors/descriptors.js';
import { splitPartName } from '../../node/inputs/items.js';
import { hostFor } from '../../node/run/host.js';
import { withLibrary } from '../../node/store/library/database.js';
import { allOf } from '../../node/store/library/filters.js';
import { LibraryRanker, type MeshFilter, type RankedMesh, RankerMemory } from '../../node/store/library/ranker.js';
import type { Member, ServedMeshes } from './served-meshes.js';

/** The library is opened for each request, and what it has learned is kept between them. */
const memories = new WeakMap<ServedMeshes, RankerMemory>();

export interface RankedMember extends Pick<RankedMesh, 'score' | 'similarity'> {
  member: Member;
}

/** The collection's meshes as `search` ranks them. The file of a query from the collection is no hit. */
export function rankMembers(
  collection: ServedMeshes,
  query: Description | Member,
  top: number,
  only?: MeshFilter,
): Promise<{ hits: RankedMember[]; lookAlikes: RankedMember[] }> {
  const memory = memories.get(collection) ?? new RankerMemory();
  memories.set(collection, memory);
  const ownFile = 'item' in query && collection.holds(query) ? fileOf(query) : '';
  const membersOf = (meshes: RankedMesh[]) =>
    meshes.flatMap(({ key, score, similarity }) => {
      const member = collection.at(key);
      return member ? { member, score, similarity } : [];
    });
  return withLibrary(collection.library, false, async (database) => {
    const ranker = new LibraryRanker(database, collection.library, memory);
    const rank = async (filter: MeshFilter) =>
      (
        await ranker.rank(
          [{ fingerprints: [query.values as Int8Array], filter: allOf(filter, only) }],
          { top },
          hostFor({}),
        )
      )[0];
    let ranked = await rank({ sql: 'file != ?', parameters: [ownFile] });
    // The library may hold other folders too.
    if (ranked.hits.some(({ key }) => !collection.at(key))) {
      const paths = JSON.stringify(collection.all().map(({ item }) => item.path));
      ranked = await rank({
        sql: 'file != ? AND +path IN (SELECT value FROM json_each(?))',
        parameters: [ownFile, paths],
      });
    }
    return { hits: membersOf(ranked.hits), lookAlikes: membersOf(ranked.lookAlikes) };
  });
}

function fileOf({ item }: Member): string {
  return item.part === undefined ? item.path : splitPartName(item.path).file;
}
