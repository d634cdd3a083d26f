// The served meshes that answer to words and a size, and those that hold a mesh or lie within it.
import { hostFor } from '../../node/run/host.js';
import type { RunOptions } from '../../node/run/options.js';
import { type ContainmentSearch, searchContainment } from '../../node/run/search-containment.js';
import type { MeshFilter } from '../../node/store/library/ranker.js';
import { searchWords } from '../../node/store/library/search-words.js';
import { WordIndex } from '../../node/store/library/word-index.js';
import { valueFrom } from '../../node/store/transaction.js';
import type { ContainedHit, SearchMatches } from '../search-wire.js';
import { listed, type ServedMesh, type ServedMeshes } from './served-meshes.js';
import { otherFilesThan, withRanker } from './similar.js';

const LOOK_ALIKES = 36;
/** Words that name more meshes than this describe no one shape. */
const MOST_NAMED_ALIKE = 1000;
const NO_LIMIT = -1;

export interface FindQuery {
  words?: string;
  /** Of a mesh's longest side, in millimetres. */
  least?: number;
  most?: number;
}

function longestSideFilter({ least, most }: FindQuery): MeshFilter | undefined {
  if (least === undefined && most === undefined) return undefined;
  const side =
    'SELECT max(dimensions ->> 0, dimensions ->> 1, dimensions ->> 2) FROM details WHERE details.path = meshes.path';
  // A side of 20 mm passes as 20 mm, whatever the rounding.
  const slack = 1e-4;
  return { sql: `(${side}) BETWEEN ? AND ?`, parameters: [(least ?? 0) * (1 - slack), (most ?? 1e30) * (1 + slack)] };
}

export function findMeshes(collection: ServedMeshes, query: FindQuery): Promise<SearchMatches> {
  const idsOf = (meshes: { key: string }[]) => meshes.flatMap(({ key }) => collection.at(key)?.id ?? []);
  const filter = longestSideFilter(query);
  return withRanker(collection, async (database, ranker) => {
    const passing = (size: MeshFilter): string[] =>
      JSON.parse(valueFrom(database, `SELECT json_group_array(path) FROM meshes WHERE ${size.sql}`, size.parameters));
    const sized = filter ? idsOf(passing(filter).map((key) => ({ key }))) : null;
    if (!query.words) return { named: [], alike: [], sized };
    const words = new WordIndex(database);
    const named = words.find(query.words, NO_LIMIT, filter);
    const options = { top: named.length + LOOK_ALIKES, filter };
    const hits =
      named.length > MOST_NAMED_ALIKE
        ? []
        : await searchWords({ database, words, ranker }, query.words, options, hostFor({}));
    return { named: idsOf(named), alike: idsOf(hits.filter((hit) => !hit.named)), sized };
  });
}

export function containmentsOf(
  collection: ServedMeshes,
  member: ServedMesh,
  search: Pick<ContainmentSearch, 'relation' | 'top'>,
  options: RunOptions,
): Promise<ContainedHit[]> {
  return withRanker(collection, async (database) => {
    const hits = await searchContainment(database, member.item, { ...search, filter: otherFilesThan(member) }, options);
    return hits.flatMap(({ path, relation, occurrences, share, scale }) => {
      const hit = collection.at(path);
      return hit ? { ...listed(hit), relation, occurrences, share, scale } : [];
    });
  });
}
