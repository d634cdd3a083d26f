// The Princeton Shape Benchmark's measures (Shilane et al. 2004). Each mesh in turn is the query, against all others.

import { groupBy, mean, range, spans, sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import type { Executor } from '../base/executor.js';
import { type Random, shuffled } from '../base/random.js';
import { type Codes, pickCodes, TILE_ROWS } from '../learn/codes.js';
import { type DiffusionGraph, diffusionGraph } from '../learn/diffusion.js';
import { rowOf, windowOf } from '../learn/matrix.js';
import { codeDistances } from '../learn/metric.js';
import { findNeighbourhoods, MOST_NEIGHBOURHOODS } from '../learn/neighbourhoods.js';
import { codesOf, type Fingerprinted, metricOf } from '../search/collection.js';
import { diffusedCosts, localCosts } from '../search/ranking.js';

/** Up to this many meshes, all are queries. Past it this many are, which leaves a standard error of about a point. */
const ALL_QUERIES = 5000;
const SAMPLED_QUERIES = 2000;
const DISTANCES_A_TASK = 1 << 24;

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

/** `costs` has a value for each mesh. A tie goes against the classmate. */
function measureCosts(costs: Float32Array, query: number, labels: Int32Array): RetrievalMeasures {
  const own = costs.filter((_, other) => other !== query && labels[other] === labels[query]).sort();
  const others = costs.filter((_, other) => labels[other] !== labels[query]).sort();
  let ahead = 0;
  return measureRanks(
    [...own].map((cost, found) => {
      while (others[ahead] <= cost) ahead++;
      return found + ahead + 1;
    }),
  );
}

/** Without a `graph`, each query is ranked as in a large library. */
export async function measureQueries(task: {
  codes: Codes;
  graph: DiffusionGraph | undefined;
  queries: number[];
  labels: Int32Array;
}): Promise<RetrievalMeasures[]> {
  const { codes, graph, queries, labels } = task;
  const distances = codeDistances(pickCodes(codes, queries), codes);
  const rows = queries.map((_, place) => windowOf(distances, [place, place + 1], [0, codes.rows]));
  const diffused = graph && diffusedCosts(graph, rows);
  const measures = [];
  for (const [place, query] of queries.entries()) {
    const costs = diffused?.[place] ?? (await localCosts(pickCodes(codes, [query]), codes, rowOf(distances, place)));
    measures.push(measureCosts(costs, query, labels));
  }
  return measures;
}

/** A mesh with no classmate is no query. In a large set, `random` draws the queries. */
export async function measureRetrieval(
  meshes: Fingerprinted[],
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
  const codes = await codesOf(await metricOf(meshes, executor), meshes, executor);
  const graph =
    codes.rows > MOST_NEIGHBOURHOODS ? undefined : diffusionGraph(await findNeighbourhoods(codes, executor));
  const results = await executor.map(
    measureQueries,
    spans(asked.length, Math.min(TILE_ROWS, Math.ceil(DISTANCES_A_TASK / codes.rows))).map((span) => ({
      codes,
      graph,
      queries: asked.slice(...span),
      labels,
    })),
  );
  const means = MEASURES.map((name) => [name, mean(results.flat().map((query) => query[name]))]);
  return { meshes: asked.length, ...(Object.fromEntries(means) as RetrievalMeasures) };
}
