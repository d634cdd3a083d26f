// The Princeton Shape Benchmark's measures (Shilane et al. 2004). Each mesh in turn is the query, against all others.
import { mean, range, spans, sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import type { Executor } from '../base/executor.js';
import { type Codes, sliceCodes, TILE_ROWS } from '../learn/codes.js';
import { rowOf } from '../learn/matrix.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';

const MEASURES = ['nearestNeighbour', 'firstTier', 'secondTier', 'dcg', 'meanAveragePrecision'] as const;

export type RetrievalMeasures = Record<(typeof MEASURES)[number], number>;

/** `ranks` are those of the query's classmates, from 1 and rising. */
export function measureRanks(ranks: number[]): RetrievalMeasures {
  const within = (limit: number) => ranks.filter((rank) => rank <= limit).length / ranks.length;
  const gain = (rank: number) => 1 / Math.max(1, Math.log2(rank));
  return {
    nearestNeighbour: Number(ranks[0] === 1),
    firstTier: within(ranks.length),
    secondTier: within(2 * ranks.length),
    dcg: sum(ranks.map(gain)) / sum(ranks.map((_, found) => gain(found + 1))),
    meanAveragePrecision: mean(ranks.map((rank, found) => (found + 1) / rank)),
  };
}

/** A mesh with no classmate is no query. A tie goes against the classmate. */
export function measureQueries({
  codes,
  labels,
  rows,
}: {
  codes: Codes;
  labels: Int32Array;
  rows: number[];
}): RetrievalMeasures[] {
  const similarities = shapeSimilarities(sliceCodes(codes, rows), codes);
  return range(similarities.rows).flatMap((index) => {
    const query = rows[0] + index;
    const row = rowOf(similarities, index);
    const own = row
      .filter((_, other) => other !== query && labels[other] === labels[query])
      .sort()
      .reverse();
    const others = row
      .filter((_, other) => labels[other] !== labels[query])
      .sort()
      .reverse();
    let ahead = 0;
    const ranks = [...own].map((similarity, found) => {
      while (others[ahead] >= similarity) ahead++;
      return found + ahead + 1;
    });
    return ranks.length > 0 ? [measureRanks(ranks)] : [];
  });
}

export async function measureRetrieval(
  fingerprints: Int8Array[],
  labels: number[],
  executor: Executor,
): Promise<RetrievalMeasures & { meshes: number }> {
  const shared = { codes: searchCodes(fingerprints, executor.allocate), labels: Int32Array.from(labels) };
  const queries = (
    await executor.map(
      measureQueries,
      spans(labels.length, TILE_ROWS).map((rows) => ({ ...shared, rows })),
    )
  ).flat();
  if (queries.length === 0)
    throw new MeshkindError('BAD_DATASET', 'retrieval needs a class with two readable meshes; add some');
  const means = MEASURES.map((name) => [name, mean(queries.map((query) => query[name]))]);
  return { meshes: queries.length, ...(Object.fromEntries(means) as RetrievalMeasures) };
}
