// Ward's hierarchical clustering, by nearest-neighbour chains (Murtagh 1983), cut where the silhouette is best.
import { argMax, mean, membersByClass, range, sum } from '../base/arrays.js';
import type { Matrix } from '../learn/matrix.js';

export interface Cluster {
  /** Rows, the most typical first. */
  members: number[];
  /** Each member's similarity to the first. */
  similarities: number[];
}

/** The numbers of clusters that are tried grow by this factor. */
const COUNT_STEP = 1.2;
/** The silhouette is averaged over about this many meshes. */
const SILHOUETTE_SAMPLE = 1000;
/** Two halves often score best, and say little about a large collection. Counts lie between these multiples of √n. */
const FEWEST = 0.25;
const MOST = 2;

function wardMerges({ data, rows: size }: Matrix): { a: number; b: number; cost: number }[] {
  const costs = data.map((similarity) => Math.log(similarity) ** 2);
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

function silhouette({ data, rows: size }: Matrix, labels: number[], count: number): number {
  const sizes = membersByClass(labels, count).map(({ length }) => length);
  const sample = range(size).filter((row) => row % Math.ceil(size / SILHOUETTE_SAMPLE) === 0);
  return mean(
    sample.map((row) => {
      const own = labels[row];
      if (sizes[own] === 1) return 0;
      const totals = new Float64Array(count);
      for (let other = 0; other < size; other++) totals[labels[other]] += 1 - data[row * size + other];
      const inside = totals[own] / (sizes[own] - 1);
      const outside = totals.reduce(
        (least, total, label) => (label === own ? least : Math.min(least, total / sizes[label])),
        Infinity,
      );
      return (outside - inside) / (Math.max(inside, outside) || 1);
    }),
  );
}

function bestCount(similarities: Matrix, merges: ReturnType<typeof wardMerges>): number {
  const most = Math.min(similarities.rows / 2, MOST * Math.sqrt(similarities.rows));
  const fewest = Math.max(2, Math.round(FEWEST * Math.sqrt(similarities.rows)));
  const counts = [];
  for (let count = fewest; count <= most; count = Math.max(count + 1, Math.floor(COUNT_STEP * count)))
    counts.push(count);
  return counts[argMax(counts.map((count) => silhouette(similarities, cut(merges, count), count)))] ?? 1;
}

/** The largest first. Without a `count`, it finds one. */
export function findClusters(similarities: Matrix, count?: number): Cluster[] {
  const { data, rows: size } = similarities;
  const merges = wardMerges(similarities);
  const chosen = Math.min(size, count ?? bestCount(similarities, merges));
  const clusters = membersByClass(cut(merges, chosen), chosen).map((rows) => {
    const typical = rows[argMax(rows.map((row) => sum(rows.map((other) => data[row * size + other]))))];
    const members = [
      typical,
      ...rows.filter((row) => row !== typical).sort((a, b) => data[typical * size + b] - data[typical * size + a]),
    ];
    return { members, similarities: members.map((row) => data[typical * size + row]) };
  });
  return clusters.sort((a, b) => b.members.length - a.members.length);
}
