// One similarity between any two fingerprints. It needs no labels and no collection, so it means the same everywhere.
import { spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../descriptors/fingerprint.js';
import { blockDistances, type Codes, sliceCodes, TILE_ROWS } from '../learn/codes.js';
import { createMatrix, type Matrix, mirror, sharedMatrix, windowOf } from '../learn/matrix.js';
import { CODES_A_UNIT, sharpened } from '../learn/sharpen.js';

/** For `context`, `layout` and `surface`, with which every fingerprint starts. The last survives bending. */
export const SEARCH_WEIGHTS = [0.38, 0.05, 0.57];
export const SEARCH_BLOCKS = blockLengths(FINGERPRINT_DEFAULTS).slice(0, SEARCH_WEIGHTS.length);
/** Keeps one equal block, such as any two flat sheets have, from making two shapes equal. */
const FLOOR = 0.02;
const SHARPNESS = 1.5;

/** Each block without what all shapes share, and at unit length. */
export function searchCodes(fingerprints: Int8Array[], allocate?: Executor['allocate']): Codes {
  return sharpened(fingerprints, SEARCH_BLOCKS, allocate);
}

/** Writes the similarity, from 0 to 1, of each row of `a` to each of `b`. */
export function fillShapeSimilarities({ a, b, target }: { a: Codes; b: Codes; target: Matrix }): void {
  const [first, second, third] = blockDistances(a, b).map(({ data }) => data);
  const [firstWeight, secondWeight, thirdWeight] = SEARCH_WEIGHTS;
  const logOf = (squared: number) => Math.log(FLOOR + Math.max(0, squared) / CODES_A_UNIT ** 2);
  for (let row = 0, at = 0; row < a.rows; row++) {
    for (let column = 0; column < b.rows; column++, at++) {
      const distance = Math.exp(
        firstWeight * logOf(first[at]) + secondWeight * logOf(second[at]) + thirdWeight * logOf(third[at]),
      );
      target.data[row * target.stride + column] = Math.exp(SHARPNESS * (FLOOR - distance));
    }
  }
}

/** `a` should have at most `TILE_ROWS` rows. */
export function shapeSimilarities(a: Codes, b: Codes): Matrix {
  const target = createMatrix(a.rows, b.rows);
  fillShapeSimilarities({ a, b, target });
  return target;
}

/** For any number of rows, with everything in memory that came from `executor.allocate`. */
export async function fillAllSimilarities(target: Matrix, a: Codes, b: Codes, executor: Executor): Promise<void> {
  await executor.map(
    fillShapeSimilarities,
    spans(a.rows, TILE_ROWS).map((rows) => ({
      a: sliceCodes(a, rows),
      b,
      target: windowOf(target, rows, [0, b.rows]),
    })),
  );
}

/** Between all rows of codes that came from `executor.allocate`. */
export async function allSimilarities(codes: Codes, executor: Executor): Promise<Matrix> {
  const size = codes.rows;
  const matrix = sharedMatrix(size, size, executor);
  const tasks = spans(size, TILE_ROWS).map((rows) => ({
    a: sliceCodes(codes, rows),
    b: sliceCodes(codes, [0, rows[1]]),
    target: windowOf(matrix, rows, [0, rows[1]]),
  }));
  await executor.map(fillShapeSimilarities, tasks.reverse());
  mirror(matrix);
  return matrix;
}
