// Ranks a collection's shapes for a query: by their distance in its own space, and by the paths that join them to it.
import { range } from '../base/arrays.js';
import { inlineExecutor } from '../base/executor.js';
import { type Codes, pickCodes } from '../learn/codes.js';
import { attach, type DiffusionGraph, diffuse, diffusionGraph } from '../learn/diffusion.js';
import { createMatrix, type Matrix, rowOf } from '../learn/matrix.js';
import { codeDistances } from '../learn/metric.js';
import { findNeighbourhoods, TWIN_DISTANCE } from '../learn/neighbourhoods.js';

/** In a collection too large for all its neighbourhoods, a query is diffused among this many of its nearest. */
export const LOCAL_POOL = 400;
/** The cost of a unit of scaled distance, where a factor of e in diffusion costs 1. */
const DISTANCE_COST = 6;
/** Below this, diffusion says nothing and distance alone ranks. */
const LEAST_DIFFUSION = 1e-6;
/** A score falls by e with this much cost, which takes it from a classmate to an unrelated shape. */
const COST_A_FALL = 12;
/** The cost of a twin of the query is its distance and this, which is less than any other shape can cost. */
const TWIN_COST = -100;

/** Each column's root mean square, which ranks as the mean cosine does. */
function jointDistances({ data, rows, columns }: Matrix): Float32Array {
  const squares = new Float32Array(columns);
  for (let row = 0, at = 0; row < rows; row++)
    for (let column = 0; column < columns; column++, at++) squares[column] += data[at] * data[at];
  for (let column = 0; column < columns; column++) squares[column] = Math.sqrt(squares[column] / rows);
  return squares;
}

/** From a query, which may be several shapes, to each row of `codes`. */
export function queryDistances(query: Codes, codes: Codes): Float32Array {
  return jointDistances(codeDistances(query, codes));
}

/** The `count` rows with the least values, the least first. */
export function lowest(values: Float32Array, count: number): number[] {
  const byValue = (a: number, b: number) => values[a] - values[b];
  let [rows, bound]: [number[], number] = [[], Infinity];
  for (let row = 0; row < values.length; row++) {
    if (values[row] >= bound || rows.push(row) < 2 * count) continue;
    rows = rows.sort(byValue).slice(0, count);
    bound = values[rows[count - 1]];
  }
  return rows.sort(byValue).slice(0, count);
}

/** Each query is the distances from its shapes to the graph's rows. A row's cost is lower the better a hit it is. */
export function diffusedCosts(graph: DiffusionGraph, queries: Matrix[]): Float32Array[] {
  const size = graph.leaders.length;
  const seeds = createMatrix(queries.length, size);
  const scales = queries.map((distances, query) => {
    const [total, share] = [rowOf(seeds, query), 1 / distances.rows];
    let meanScale = 0;
    for (const shape of range(distances.rows)) {
      const { scale, seed } = attach(graph, rowOf(distances, shape));
      for (let row = 0; row < size; row++) total[row] += share * seed[row];
      meanScale += share * scale;
    }
    return meanScale;
  });
  const spread = diffuse(graph, seeds);
  return queries.map((distances, query) => {
    const [costs, diffused] = [jointDistances(distances), rowOf(spread, query)];
    for (let row = 0; row < size; row++) {
      const scaled = costs[row] * scales[query] * graph.scales[row];
      costs[row] =
        costs[row] < TWIN_DISTANCE
          ? TWIN_COST + costs[row]
          : DISTANCE_COST * scaled - Math.log(LEAST_DIFFUSION + diffused[row]);
    }
    return costs;
  });
}

/** As `diffusedCosts`, among the query's nearest rows alone. The others follow those, in order of distance. */
export async function localCosts(query: Codes, codes: Codes, distances: Float32Array): Promise<Float32Array> {
  const rows = lowest(distances, LOCAL_POOL);
  const local = pickCodes(codes, rows);
  const graph = diffusionGraph(await findNeighbourhoods(local, inlineExecutor));
  const [inside] = diffusedCosts(graph, [codeDistances(query, local)]);
  const [worst, reach] = [Math.max(0, ...inside), distances[rows[rows.length - 1]]];
  const costs = distances.map((distance) => worst + DISTANCE_COST * (distance - reach));
  for (const [place, row] of rows.entries()) costs[row] = inside[place];
  return costs;
}

export function isTwinCost(cost: number): boolean {
  return cost <= TWIN_COST + TWIN_DISTANCE;
}

/** A shape's place in a ranking, and its similarity to the query. */
export interface Standing {
  cost: number;
  similarity: number;
}

/**
 * From 0 to 1. Costs compare hits with each other only, so the `best` hit that is no twin scores its similarity, and the
 * others fall from there. A query that is like nothing in the collection so has low scores throughout.
 */
export function scoreOf({ cost, similarity }: Standing, best: Standing | undefined): number {
  if (!best || isTwinCost(cost)) return Math.max(similarity, best?.similarity ?? 0);
  return best.similarity * Math.exp(Math.min(0, best.cost - cost) / COST_A_FALL);
}
