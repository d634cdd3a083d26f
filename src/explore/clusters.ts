// Ward's hierarchical clustering, by nearest-neighbour chains (Murtagh 1983), cut where the silhouette is best. It works
// on embeddings that are diffused first, which draws each towards the middle of its family.
import { argMax, evenlyAmong, mean, membersByClass, pick, range, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom, shuffled } from '../base/random.js';
import { type Codes, codeGram, pickCodes, TILE_ROWS } from '../learn/codes.js';
import { diffuse, diffusionGraph } from '../learn/diffusion.js';
import { createMatrix, type Matrix, normaliseRows, product, rowOf, transposed } from '../learn/matrix.js';
import { codeDistances, EMBEDDING_LENGTH, toCodes } from '../learn/metric.js';
import { findNeighbourhoods, MOST_NEIGHBOURHOODS, NEIGHBOURS, nearestRows } from '../learn/neighbourhoods.js';

export interface Cluster {
  /** Rows, in rising order. */
  members: number[];
  /** The row nearest to their middle. */
  typical: number;
}

/** The sample has at least two meshes a cluster. A matrix of all its pairs then takes 1.6 GB. */
export const MOST_CLUSTERS = 20_000;
/** More steps join large families better, and blur small ones. */
const SMOOTHING_STEPS = 16;
const ROWS_A_TASK = 8 * TILE_ROWS;
/** The numbers of clusters that are tried grow by this factor. */
const COUNT_STEP = 1.12;
/** The silhouette is averaged over about this many meshes. */
const SILHOUETTE_SAMPLE = 1000;
/** Two halves often score best, and say little about a large collection. Counts lie between these multiples of √n. */
const FEWEST = 0.25;
const MOST = 4;

function wardMerges(points: Codes): { a: number; b: number; cost: number }[] {
  const { data: costs, rows: size } = codeGram(points, [1]);
  const norms = Float32Array.from(range(size), (row) => costs[row * size + row]);
  for (let row = 0, at = 0; row < size; row++)
    for (let column = 0; column < size; column++, at++) costs[at] = norms[row] + norms[column] - 2 * costs[at];
  const sizes = new Float64Array(size).fill(1);
  const merges = [];
  const chain: number[] = [];
  while (merges.length < size - 1) {
    const a = chain.pop() ?? sizes.findIndex(Boolean);
    let b = chain.at(-1) ?? sizes.findIndex((count, row) => count > 0 && row !== a);
    for (let other = 0; other < size; other++)
      if (sizes[other] > 0 && other !== a && costs[a * size + other] < costs[a * size + b]) b = other;
    if (b !== chain.at(-1)) {
      chain.push(a, b);
      continue;
    }
    chain.pop();
    const cost = costs[a * size + b];
    merges.push({ a, b, cost });
    for (let other = 0; other < size; other++) {
      const weighted =
        (sizes[a] + sizes[other]) * costs[a * size + other] + (sizes[b] + sizes[other]) * costs[b * size + other];
      costs[a * size + other] = costs[other * size + a] =
        (weighted - sizes[other] * cost) / (sizes[a] + sizes[b] + sizes[other]);
    }
    sizes[a] += sizes[b];
    sizes[b] = 0;
  }
  return merges.sort((first, second) => first.cost - second.cost);
}

/** Each row's cluster, numbered from 0, once the cheapest merges have left `count`. */
function cut(merges: ReturnType<typeof wardMerges>, count: number): number[] {
  const parent = range(merges.length + 1);
  const rootOf = (start: number) => {
    let row = start;
    while (parent[row] !== row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (const { a, b } of merges.slice(0, parent.length - count)) parent[rootOf(b)] = rootOf(a);
  const numbers = new Map<number, number>();
  return parent.map((_, row) => numbers.get(rootOf(row)) ?? numbers.set(rootOf(row), numbers.size).size - 1);
}

/** `distances` run from each row of `sample` to all rows. */
function silhouette(sample: number[], { data, columns: size }: Matrix, labels: number[], count: number): number {
  const sizes = membersByClass(labels, count).map(({ length }) => length);
  return mean(
    sample.map((row, place) => {
      const own = labels[row];
      if (sizes[own] === 1) return 0;
      const totals = new Float64Array(count);
      for (let other = 0; other < size; other++) totals[labels[other]] += data[place * size + other];
      const inside = totals[own] / (sizes[own] - 1);
      const outside = totals.reduce(
        (least, total, label) => (label === own ? least : Math.min(least, total / sizes[label])),
        Infinity,
      );
      return (outside - inside) / (Math.max(inside, outside) || 1);
    }),
  );
}

function bestCount(codes: Codes, merges: ReturnType<typeof wardMerges>): number {
  const most = Math.min(codes.rows / 2, MOST * Math.sqrt(codes.rows));
  const fewest = Math.max(2, Math.round(FEWEST * Math.sqrt(codes.rows)));
  const counts = [];
  for (let count = fewest; count <= most; count = Math.max(count + 1, Math.floor(COUNT_STEP * count)))
    counts.push(count);
  const sample = evenlyAmong(codes.rows, SILHOUETTE_SAMPLE);
  const distances = codeDistances(pickCodes(codes, sample), codes);
  return counts[argMax(counts.map((count) => silhouette(sample, distances, cut(merges, count), count)))] ?? 1;
}

function floatsOf({ data, rows }: Codes): Matrix {
  return createMatrix(rows, EMBEDDING_LENGTH, new Float32Array(data));
}

/** Each row's cluster. Twins are one point, so they are never parted. */
async function wardLabels(codes: Codes, count: number | undefined, executor: Executor): Promise<number[]> {
  const graph = diffusionGraph(await findNeighbourhoods(codes, executor));
  const leaders = [...new Set(graph.leaders)];
  const values = floatsOf(codes);
  for (const [row, leader] of graph.leaders.entries()) if (leader !== row) rowOf(values, row).fill(0);
  const smoothed = toCodes(normaliseRows(transposed(diffuse(graph, transposed(values), SMOOTHING_STEPS))));
  const points = pickCodes(smoothed, leaders);
  const merges = wardMerges(points);
  const labels = cut(merges, Math.min(leaders.length, count ?? bestCount(points, merges)));
  const places = new Map(leaders.map((leader, place) => [leader, place]));
  return Array.from(graph.leaders, (leader) => labels[places.get(leader) as number]);
}

function typicalOf(codes: Codes, members: number[]): number {
  const points = floatsOf(pickCodes(codes, members));
  const middle = createMatrix(1, EMBEDDING_LENGTH);
  for (let at = 0; at < points.data.length; at++) middle.data[at % EMBEDDING_LENGTH] += points.data[at];
  return members[argMax(product(middle, points).data)];
}

/**
 * The largest first. Without a `count`, it finds one. Of many rows a sample is clustered, and each other row joins its
 * nearest in that. `codes` come from `executor.allocate`.
 */
export async function findClusters(codes: Codes, count: number | undefined, executor: Executor): Promise<Cluster[]> {
  const size = Math.min(MOST_CLUSTERS, Math.max(MOST_NEIGHBOURHOODS, 2 * (count ?? 0)));
  const order = shuffled(range(codes.rows), seededRandom(0));
  const [sample, others] = [order.slice(0, size), order.slice(size)];
  const labels = new Array<number>(codes.rows);
  const found = await wardLabels(pickCodes(codes, sample, executor.allocate), count, executor);
  for (const [place, row] of sample.entries()) labels[row] = found[place];
  const tasks = spans(others.length, ROWS_A_TASK).map((span) => ({
    codes,
    asked: others.slice(...span),
    among: sample,
  }));
  for (const [task, { rows }] of (await executor.map(nearestRows, tasks)).entries())
    for (const [place, row] of tasks[task].asked.entries()) labels[row] = labels[rows[place * NEIGHBOURS]];
  const sampled = membersByClass(found, new Set(found).size);
  return membersByClass(labels, sampled.length)
    .map((members, label) => ({ members, typical: typicalOf(codes, pick(sample, sampled[label])) }))
    .sort((a, b) => b.members.length - a.members.length);
}
