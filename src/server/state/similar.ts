import type { Description } from '../../descriptors/descriptors.js';
import { splitPartName } from '../../node/inputs/items.js';
import { hostFor } from '../../node/run/host.js';
import { withLibrary } from '../../node/store/library/database.js';
import { allOf } from '../../node/store/library/filters.js';
import { LibraryRanker, type MeshFilter, type RankedMesh, RankerMemory } from '../../node/store/library/ranker.js';
import type { Connection } from '../../node/store/transaction.js';
import type { ServedMesh, ServedMeshes } from './served-meshes.js';

const memories = new WeakMap<ServedMeshes, RankerMemory>();

export interface RankedServedMesh extends Pick<RankedMesh, 'score' | 'similarity'> {
  member: ServedMesh;
}

/** The library is opened for each request, and what it has learned is kept between them. */
export function withRanker<T>(
  collection: ServedMeshes,
  work: (database: Connection, ranker: LibraryRanker) => Promise<T>,
): Promise<T> {
  const { library } = collection;
  const memory = memories.get(collection) ?? new RankerMemory();
  memories.set(collection, memory);
  return withLibrary(library, false, (database) => work(database, new LibraryRanker(database, library, memory)));
}

export function otherFilesThan({ item }: ServedMesh): MeshFilter {
  return { sql: 'file != ?', parameters: [item.part === undefined ? item.path : splitPartName(item.path).file] };
}

/** The collection's meshes as `search` ranks them. The file of a query from the collection is no hit. */
export function rankMembers(
  collection: ServedMeshes,
  query: Description | ServedMesh,
  top: number,
  only?: MeshFilter,
): Promise<{ hits: RankedServedMesh[]; lookAlikes: RankedServedMesh[] }> {
  const others = 'item' in query && collection.holds(query) ? otherFilesThan(query) : undefined;
  const membersOf = (meshes: RankedMesh[]) =>
    meshes.flatMap(({ key, score, similarity }) => {
      const member = collection.at(key);
      return member ? { member, score, similarity } : [];
    });
  return withRanker(collection, async (_, ranker) => {
    const rank = (served?: MeshFilter) =>
      ranker.rank(
        [{ fingerprints: [query.values as Int8Array], filter: allOf(others, only, served) }],
        { top },
        hostFor({}),
      );
    let [ranked] = await rank();
    // The library may hold other folders too.
    if (ranked.hits.some(({ key }) => !collection.at(key))) {
      const paths = JSON.stringify(collection.all().map(({ item }) => item.path));
      [ranked] = await rank({ sql: '+path IN (SELECT value FROM json_each(?))', parameters: [paths] });
    }
    return { hits: membersOf(ranked.hits), lookAlikes: membersOf(ranked.lookAlikes) };
  });
}
