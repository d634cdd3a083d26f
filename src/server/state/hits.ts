// The served meshes that are most like a query, each with its relation to it.
import { type Description, sizeOf } from '../../descriptors/descriptors.js';
import { type HitSource, type ProofQuery, proveHits } from '../../node/run/prove-hits.js';
import type { MeshFilter } from '../../node/store/library/ranker.js';
import type { TaskOptions } from '../background/tasks.js';
import type { ServedHit } from '../wire.js';
import { listed, type ServedMeshes } from './served-meshes.js';
import { type RankedServedMesh, rankMembers } from './similar.js';

const candidateOf = (ranked: RankedServedMesh) => ({
  ...ranked,
  hash: ranked.member.hash,
  extents: ranked.member.extents,
});

export async function hitsFor(
  collection: ServedMeshes,
  query: Description & ProofQuery,
  options: TaskOptions & { top: number },
): Promise<ServedHit[]> {
  const rankAmong = async (filter?: MeshFilter) => {
    const { hits, lookAlikes } = await rankMembers(collection, query, options.top, filter);
    return { hits: hits.map(candidateOf), lookAlikes: lookAlikes.map(candidateOf) };
  };
  const source: HitSource<ReturnType<typeof candidateOf>> = {
    rankAmong,
    itemOf: async ({ member }) => member.item,
    keyOf: ({ member }) => member.id,
  };
  const hits = await proveHits(query, await rankAmong(), source, options);
  return hits.map(({ member, score, relation, similarity }) => ({
    ...listed(member),
    score,
    relation,
    similarity,
    relativeSize: sizeOf(member) / sizeOf(query),
    dimensions: member.dimensions,
  }));
}
