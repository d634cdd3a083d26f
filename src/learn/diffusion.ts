// Diffusion over the graph of near neighbours (Zhou et al. 2004, "Ranking on data manifolds"), with distances scaled by
// each shape's own neighbourhood (Zelnik-Manor and Perona 2004). Shapes are alike if many short paths join them.
import { range, spans, sum } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import { createMatrix, type Matrix, rowOf } from './matrix.js';
import { NEIGHBOURS, type Neighbourhoods, TWIN_DISTANCE } from './neighbourhoods.js';
import { highest } from './neighbours.js';

/** A shape's spread is its mean distance to this many neighbours, and scales its distances by this power. */
const SPREAD_NEIGHBOURS = 10;
const SPREAD_POWER = 0.33;
/** A shape links to this many. More suit large classes, and fewer small ones. */
const LINKS = 10;
/** A link's weight falls by e with each such step of scaled distance. */
const FALLOFF = 6;
/** A link that only one side chose counts for this much. */
const ONE_SIDED = 0.3;
/** The share that is passed on at each step. */
const PERSISTENCE = 0.97;
const STEPS = 24;
const LANES = 4;

/** A row that has a twin as its leader has that one's scale, and no links. */
export interface DiffusionGraph {
  leaders: Int32Array;
  /** A distance times the scales of its two ends is a scaled distance. */
  scales: Float32Array;
  /** The scaled distance of each row's last link. */
  reaches: Float32Array;
  /** The total weight of each row's links, before they were normalised. */
  degrees: Float32Array;
  /** The sparse symmetric W, times the persistence: row r's entries run from `starts[r]` to `starts[r + 1]`. */
  starts: Int32Array;
  columns: Int32Array;
  weights: Float32Array;
}

/** `distances` rise. */
function scaleOf(distances: Float32Array): number {
  let [total, count] = [0, 0];
  while (count < SPREAD_NEIGHBOURS && distances[count] < Infinity) total += distances[count++];
  return Math.max(TWIN_DISTANCE, count > 0 ? total / count : 1) ** -SPREAD_POWER;
}

/** The neighbours that are nearest once distances are scaled, nearest first. */
function linksOf(rows: ArrayLike<number>, distances: Float32Array, scale: number, scales: Float32Array) {
  const links = [];
  for (let at = 0; at < rows.length && rows[at] >= 0; at++)
    links.push({ row: rows[at], distance: distances[at] * scale * scales[rows[at]] });
  return links.sort((a, b) => a.distance - b.distance).slice(0, LINKS);
}

function weightOf(distance: number, isMutual: boolean): number {
  return Math.exp(-FALLOFF * distance) * (isMutual ? 1 : ONE_SIDED);
}

export function diffusionGraph({ leaders, rows, distances }: Neighbourhoods): DiffusionGraph {
  const span = (row: number) => [row * NEIGHBOURS, (row + 1) * NEIGHBOURS];
  const scales = Float32Array.from(leaders, (leader) => scaleOf(distances.subarray(...span(leader))));
  const all = range(leaders.length);
  const chosen = all.map((row) =>
    linksOf(rows.subarray(...span(row)), distances.subarray(...span(row)), scales[row], scales),
  );
  const edges = all.map((): { row: number; weight: number }[] => []);
  for (const [from, links] of chosen.entries()) {
    for (const { row, distance } of links) {
      const isMutual = chosen[row].some((back) => back.row === from);
      const weight = weightOf(distance, isMutual);
      edges[from].push({ row, weight });
      if (!isMutual) edges[row].push({ row: from, weight });
    }
  }
  const degrees = Float32Array.from(edges, (own) => own.reduce((total, { weight }) => total + weight, 0) || 1);
  const starts = new Int32Array(all.length + 1);
  for (const row of all) starts[row + 1] = starts[row] + edges[row].length;
  const [columns, weights] = [new Int32Array(starts[all.length]), new Float32Array(starts[all.length])];
  for (const from of all) {
    let at = starts[from];
    for (const { row, weight } of edges[from]) {
      columns[at] = row;
      weights[at++] = (PERSISTENCE * weight) / Math.sqrt(degrees[from] * degrees[row]);
    }
  }
  const reaches = Float32Array.from(chosen, (links) => links[LINKS - 1]?.distance ?? Infinity);
  return { leaders, scales, reaches, degrees, starts, columns, weights };
}

/**
 * How a shape joins the graph, from its distance to each row: its scale, and a seed whose diffusion is its own row of F.
 * A twin of a row takes that row's place.
 */
export function attach(graph: DiffusionGraph, toRows: Float32Array): { scale: number; seed: Float32Array } {
  const { leaders, scales, reaches, degrees } = graph;
  const seed = new Float32Array(leaders.length);
  const nearest = highest(
    toRows.map((distance) => -distance),
    NEIGHBOURS,
    (row) => leaders[row] === row,
  );
  if (toRows[nearest[0]] < TWIN_DISTANCE) {
    seed[nearest[0]] = 1;
    return { scale: scales[nearest[0]], seed };
  }
  const distances = Float32Array.from(nearest, (row) => toRows[row]);
  const scale = scaleOf(distances);
  const links = linksOf(nearest, distances, scale, scales);
  const weights = links.map(({ row, distance }) => weightOf(distance, distance <= reaches[row]));
  const degree = sum(weights);
  for (const [place, { row }] of links.entries())
    seed[row] = (PERSISTENCE * weights[place]) / Math.sqrt(degree * (degrees[row] + weights[place]));
  return { scale, seed };
}

function fillLane(lane: Float32Array, leaders: Int32Array, seed: Float32Array): void {
  for (let row = 0; row < leaders.length; row++) lane[LANES * leaders[row]] += seed[row];
}

function readLane(lane: Float32Array, leaders: Int32Array, result: Float32Array): void {
  for (let row = 0; row < leaders.length; row++) result[row] = lane[LANES * leaders[row]];
}

/**
 * F · seed for each row of `seeds`, where F = I + W + W² + …. Twins share their seeds, and their results. Symmetric, and
 * so a kernel.
 */
export function diffuse(graph: DiffusionGraph, seeds: Matrix, steps = STEPS): Matrix {
  const { leaders } = graph;
  const size = leaders.length;
  const result = createMatrix(seeds.rows, size);
  withKernels((kernels) => {
    const [starts, columns, weights] = [graph.starts, graph.columns, graph.weights].map(kernels.put);
    const lanes = new Float32Array(LANES * size);
    for (const [first, end] of spans(seeds.rows, LANES)) {
      lanes.fill(0);
      for (let seed = first; seed < end; seed++) fillLane(lanes.subarray(seed - first), leaders, rowOf(seeds, seed));
      withKernels(() => {
        const address = kernels.diffuseFour(starts, columns, weights, size, kernels.put(lanes), steps);
        const spread = kernels.view(Float32Array, address, lanes.length);
        for (let seed = first; seed < end; seed++)
          readLane(spread.subarray(seed - first), leaders, rowOf(result, seed));
      });
    }
  });
  return result;
}
