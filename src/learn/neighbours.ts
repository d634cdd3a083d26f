import { range, sum } from '../base/arrays.js';
import { inverseFactor } from './cholesky.js';
import { type Codes, similarities, sliceCodes, stackCodes } from './codes.js';
import { createMatrix, type Matrix, rowOf } from './matrix.js';

/** Labelled examples, with the block scales that measure the similarity between two. */
export interface References {
  codes: Codes;
  labels: ArrayLike<number>;
  scales: number[];
  /** The scaled distance of an average pair. */
  unit: number;
}

export interface Neighbourhood {
  /** The most similar references, best first. An average pair's similarity is 1/e. */
  nearest: { reference: number; similarity: number }[];
  /** The log of the squared distance to a class, where an average pair's squared distance is 1. */
  remoteness: number;
}

const NEAREST_COUNT = 3;
/** More neighbours make a hull no better, and cost their square. */
const HULL_POINTS = 8;
/** Keeps near copies among the neighbours from spanning a direction; as a share of an average pair's distance. */
const HULL_RIDGE = 0.02;

/** The `count` most similar rows that `accepts` lets through, best first. */
function mostSimilar(similarity: Float32Array, count: number, accepts: (row: number) => boolean): number[] {
  const best: number[] = [];
  for (let row = 0; row < similarity.length; row++) {
    if ((best.length === count && similarity[row] <= similarity[best[count - 1]]) || !accepts(row)) continue;
    best.splice(best.findLastIndex((other) => similarity[other] >= similarity[row]) + 1, 0, row);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/**
 * The log of a query's squared distance to the flat through some points (Vincent and Bengio 2001), from its
 * similarities to them and theirs to each other. A blend of a class's variations is near that flat, even when it is
 * far from each example.
 */
function hullRemoteness(toPoints: number[], between: (i: number, j: number) => number, unit: number): number {
  const count = toPoints.length;
  if (count === 0) return 0;
  const gram = createMatrix(count, count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j <= i; j++) {
      gram.data[i * count + j] =
        Math.log(between(i, j) / toPoints[i] / toPoints[j]) / unit / 2 + (i === j ? HULL_RIDGE : 0);
    }
  }
  // The least of wᵀ·G·w over weights that sum to 1 is 1 / (1ᵀ·G⁻¹·1).
  const { data } = inverseFactor(gram);
  return -Math.log(
    sum(range(count).map((column) => sum(range(column + 1).map((row) => data[row * count + column])) ** 2)),
  );
}

/** Places a query among the references, given its similarity to each and the class that it seems to be of. */
export function neighbourhoodOf(
  { codes, labels, scales, unit }: References,
  similarity: Float32Array,
  label: number,
): Neighbourhood {
  const rows = mostSimilar(similarity, HULL_POINTS, (row) => labels[row] === label);
  const points = stackCodes(
    rows.map((row) => sliceCodes(codes, [row, row + 1]).data),
    codes.blocks,
  );
  const { data } = similarities(points, points, scales);
  return {
    nearest: mostSimilar(similarity, NEAREST_COUNT, () => true).map((reference) => ({
      reference,
      similarity: Math.min(1, similarity[reference] ** (1 / unit)),
    })),
    remoteness: hullRemoteness(
      rows.map((row) => similarity[row]),
      (i, j) => data[i * rows.length + j],
      unit,
    ),
  };
}

/** How remote a reference is from the rest of its class, given the lower triangle of all similarities. */
export function ownRemoteness(
  { labels, unit }: Pick<References, 'labels' | 'unit'>,
  kernel: Matrix,
  self: number,
): number {
  const between = (a: number, b: number) => kernel.data[Math.max(a, b) * kernel.stride + Math.min(a, b)];
  const similarity = rowOf(kernel, self).slice();
  for (let later = self + 1; later < similarity.length; later++) similarity[later] = between(later, self);
  const rows = mostSimilar(similarity, HULL_POINTS, (row) => labels[row] === labels[self] && row !== self);
  return hullRemoteness(
    rows.map((row) => similarity[row]),
    (i, j) => between(rows[i], rows[j]),
    unit,
  );
}
