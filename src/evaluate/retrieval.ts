// The Princeton Shape Benchmark's measures (Shilane et al. 2004). Each mesh in turn is the query, against all others.

import { groupBy, mean, pick, range, spans, sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { type Executor, inlineExecutor } from '../base/executor.js';
import { type Random, shuffled } from '../base/random.js';
import type { StoredDescription } from '../descriptors/descriptors.js';
import { readValues } from '../descriptors/descriptors.js';
import { TILE_ROWS } from '../learn/codes.js';
import { type Matrix, rowOf, sharedMatrix, windowOf } from '../learn/matrix.js';
import { fillAllSimilarities, searchCodes } from '../search/similarity.js';

/** Up to this many meshes, all are queries. Past it this many are, which leaves a standard error of about a point. */
const ALL_QUERIES = 5000;
const SAMPLED_QUERIES = 2000;
const SIMILARITIES_AT_ONCE = 1 << 27;
const PAGE_ROWS = 4096;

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

/** `similarities` has a row for each query and a column for each mesh. A tie goes against the classmate. */
export function measureQueries(task: {
  similarities: Matrix;
  queries: number[];
  labels: Int32Array;
}): RetrievalMeasures[] {
  const { labels } = task;
  return task.queries.map((query, index) => {
    const row = rowOf(task.similarities, index);
    const own = row
      .filter((_, other) => other !== query && labels[other] === labels[query])
      .sort()
      .reverse();
    const others = row
      .filter((_, other) => labels[other] !== labels[query])
      .sort()
      .reverse();
    let ahead = 0;
    return measureRanks(
      [...own].map((similarity, found) => {
        while (others[ahead] >= similarity) ahead++;
        return found + ahead + 1;
      }),
    );
  });
}

/** A mesh with no classmate is no query. In a large set, `random` draws the queries. */
export async function measureRetrieval(
  meshes: StoredDescription[],
  classes: number[],
  random: Random,
  executor: Executor,
): Promise<RetrievalMeasures & { meshes: number }> {
  const askable = groupBy(range(meshes.length), (row) => classes[row])
    .filter(({ length }) => length > 1)
    .flat();
  if (askable.length === 0)
    throw new MeshkindError('BAD_DATASET', 'retrieval needs a class with two readable meshes; add some');
  const asked = meshes.length > ALL_QUERIES ? shuffled(askable, random).slice(0, SAMPLED_QUERIES) : askable;
  const labels = new Int32Array(executor.allocate(4 * classes.length));
  labels.set(classes);
  const codesOf = (chosen: StoredDescription[]) =>
    searchCodes(
      chosen.map((mesh) => readValues(mesh) as Int8Array),
      executor.allocate,
    );
  const atOnce = Math.min(asked.length, Math.ceil(SIMILARITIES_AT_ONCE / meshes.length));
  const room = sharedMatrix(atOnce, meshes.length, executor);
  const results = await inlineExecutor.map(
    async (span) => {
      const queries = asked.slice(...span);
      const codes = codesOf(pick(meshes, queries));
      for (const page of spans(meshes.length, PAGE_ROWS))
        await fillAllSimilarities(
          windowOf(room, [0, queries.length], page),
          codes,
          codesOf(meshes.slice(...page)),
          executor,
        );
      const tasks = spans(queries.length, TILE_ROWS).map((rows) => ({
        similarities: windowOf(room, rows, [0, room.columns]),
        queries: queries.slice(...rows),
        labels,
      }));
      return executor.map(measureQueries, tasks);
    },
    spans(asked.length, atOnce),
  );
  const means = MEASURES.map((name) => [name, mean(results.flat(2).map((query) => query[name]))]);
  return { meshes: asked.length, ...(Object.fromEntries(means) as RetrievalMeasures) };
}
