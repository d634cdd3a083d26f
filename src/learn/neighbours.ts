import { range, sum } from '../base/arrays.js';
import { inverseFactor } from './cholesky.js';
import { type Codes, similarities, sliceCodes, stackCodes } from './codes.js';
import { createMatrix } from './matrix.js';

/** Labelled examples, with the block scales that measure the similarity between two. */
export interface References {
  codes: Codes;
  labels: ArrayLike<number>;
  scales: number[];
  /** The scaled distance of an average pair. */
  unit: number;
}

/** More neighbours make a hull no better, and cost their square. */
const HULL_POINTS = 8;
/** Keeps near copies among the neighbours from spanning a direction; as a share of an average pair's distance. */
const HULL_RIDGE = 0.02;

/** The `count` most similar rows that `accepts` lets through, best first. */
export function mostSimilar(
  similarity: ArrayLike<number>,
  count: number,
  accepts: (row: number) => boolean = () => true,
): number[] {
  const best: number[] = [];
  for (let row = 0; row < similarity.length; row++) {
    if ((best.length === count && similarity[row] <= similarity[best[count - 1]]) || !accepts(row)) continue;
    best.splice(best.findLastIndex((other) => similarity[other] >= similarity[row]) + 1, 0, row);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/**
 * The log of a query's squared distance to the flat through its nearest examples of one class (Vincent and Bengio
 * 2001). A blend of a class's variations is near that flat, even when it is far from each example.
 * `similarity` is the query's to each reference; reference `self` is left out.
 */
export function remoteness(
  { codes, labels, scales, unit }: References,
  similarity: ArrayLike<number>,
  label: number,
  self = -1,
): number {
  const rows = mostSimilar(similarity, HULL_POINTS, (row) => labels[row] === label && row !== self);
  if (rows.length === 0) return 0;
  const points = stackCodes(
    rows.map((row) => sliceCodes(codes, [row, row + 1]).data),
    codes.blocks,
  );
  const between = similarities(points, points, scales);
  const distance = (value: number) => -Math.log(value) / unit;
  const gram = createMatrix(rows.length, rows.length);
  for (const [i, a] of rows.entries()) {
    for (const [j, b] of rows.entries()) {
      const offsets = distance(similarity[a]) + distance(similarity[b]) - distance(between.data[i * rows.length + j]);
      gram.data[i * rows.length + j] = offsets / 2 + (i === j ? HULL_RIDGE : 0);
    }
  }
  // The least of wᵀ·G·w over weights that sum to 1 is 1 / (1ᵀ·G⁻¹·1).
  const { data } = inverseFactor(gram);
  const columnSums = range(rows.length).map((column) =>
    sum(range(column + 1).map((row) => data[row * rows.length + column])),
  );
  return -Math.log(sum(columnSums.map((value) => value * value)));
}
