// Ranking in a library's own space.
import { mean, pick, spans } from '../../../../base/arrays.js';
import type { Codes } from '../../../../learn/codes.js';
import type { DiffusionGraph } from '../../../../learn/diffusion.js';
import { codeDistances } from '../../../../learn/metric.js';
import {
  diffusedCosts,
  isTwinCost,
  LOCAL_POOL,
  localCosts,
  lowest,
  queryDistances,
  scoreOf,
} from '../../../../search/ranking.js';
import type { Connection } from '../../transaction.js';
import type { VectorGraph } from '../../vector-graph.js';
import { shapeIds } from '../shapes.js';
import { vectorsOf } from './graph-file.js';
import {
  ANY_MESH,
  LOOK_ALIKES,
  meshesOfShapes,
  type RankedMeshes,
  type RankQuery,
  searchCodesOf,
  shapesPassing,
  similaritiesTo,
} from './meshes.js';
import { codesWithIds, type ShapeCodes } from './tables.js';

/** The pool is the best of this many from the graph. A narrower search misses whole families of near copies. */
const SEARCH_BREADTH = 2400;
/** Where too few of the pool pass a filter, the graph is asked for this many before every shape that passes is read. */
const WIDER_CANDIDATES = 4000;
const PAGE_ROWS = 16_384;

export interface EmbeddedQuery extends RankQuery {
  codes: Codes;
  top: number;
}

function answerFrom(
  database: Connection,
  query: EmbeddedQuery,
  ids: number[],
  costs: Float32Array,
  distances: Float32Array,
): RankedMeshes {
  const meshesAt = (rows: number[], count: number, filter = query.filter) => {
    const found = meshesOfShapes(database, pick(ids, rows), count, filter);
    const similarities = similaritiesTo(query, searchCodesOf(found.map(({ mesh }) => mesh)));
    return found.map(({ mesh, place }, at) => ({ mesh, cost: costs[rows[place]], similarity: similarities[at] }));
  };
  const order = lowest(costs, costs.length);
  // The scale of the scores is set without the filter, so that a hit has one score under any.
  const [best] = meshesAt(
    order.filter((row) => !isTwinCost(costs[row])),
    1,
    ANY_MESH,
  );
  const scored = (found: ReturnType<typeof meshesAt>) =>
    found.map((hit) => ({ ...hit.mesh, similarity: hit.similarity, score: scoreOf(hit, best) }));
  const hits = scored(meshesAt(order, query.top)).sort((a, b) => b.score - a.score || b.similarity - a.similarity);
  const keys = new Set(hits.map(({ key }) => key));
  const nearest = scored(meshesAt(lowest(distances, LOOK_ALIKES), LOOK_ALIKES));
  return { hits, lookAlikes: nearest.filter(({ key }) => !keys.has(key)) };
}

/** In a library that is small enough to have all its neighbourhoods. */
export function rankAmongAll(
  database: Connection,
  { ids, codes }: ShapeCodes,
  graph: DiffusionGraph,
  query: EmbeddedQuery,
): RankedMeshes {
  const [costs] = diffusedCosts(graph, [codeDistances(query.codes, codes)]);
  return answerFrom(database, query, ids, costs, queryDistances(query.codes, codes));
}

/** The `count` of `ids` that are nearest to the query, in bounded memory. */
function nearestAmong(database: Connection, ids: number[], query: Codes, count: number): number[] {
  let best: { id: number; distance: number }[] = [];
  for (const span of spans(ids.length, PAGE_ROWS)) {
    const page = codesWithIds(database, ids.slice(...span));
    const distances = queryDistances(query, page.codes);
    best = [...best, ...lowest(distances, count).map((row) => ({ id: page.ids[row], distance: distances[row] }))]
      .sort((a, b) => a.distance - b.distance)
      .slice(0, count);
  }
  return best.map(({ id }) => id);
}

/** In a large library. Without a `graph`, every code is compared. */
export async function rankAmongNearest(
  database: Connection,
  graph: VectorGraph | undefined,
  query: EmbeddedQuery,
): Promise<RankedMeshes> {
  const vectors = vectorsOf(query.codes.data);
  const middle = vectors[0].map((_, at) => mean(vectors.map((vector) => vector[at])));
  const rankAmong = async (candidates: number[]) => {
    const { ids, codes } = codesWithIds(database, candidates);
    if (ids.length === 0) return { hits: [], lookAlikes: [] };
    const distances = queryDistances(query.codes, codes);
    return answerFrom(database, query, ids, await localCosts(query.codes, codes, distances), distances);
  };
  const count = Math.max(LOCAL_POOL, query.top);
  const pool =
    graph?.nearest(middle, Math.max(SEARCH_BREADTH, count)).slice(0, count) ??
    nearestAmong(database, shapeIds(database), query.codes, count);
  let answer = await rankAmong(pool);
  if (answer.hits.length < query.top && graph && count < WIDER_CANDIDATES)
    answer = await rankAmong([...pool, ...graph.nearest(middle, WIDER_CANDIDATES)]);
  if (answer.hits.length === query.top) return answer;
  const passing = shapesPassing(database, query.filter ?? ANY_MESH);
  return rankAmong([...pool, ...nearestAmong(database, passing, query.codes, count)]);
}
