// One similarity between any two fingerprints. It needs no labels and no collection, so it means the same everywhere.
import { range, spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../descriptors/fingerprint.js';
import { withKernels } from '../kernels/kernels.js';
import { blockDistances, type Codes, sliceCodes, TILE_ROWS } from '../learn/codes.js';
import { createMatrix, type Matrix, sharedMatrix, windowOf } from '../learn/matrix.js';

/** For `context`, `layout` and `surface`, with which every fingerprint starts. The last survives bending. */
export const SEARCH_WEIGHTS = [0.38, 0.05, 0.57];
export const SEARCH_BLOCKS = blockLengths(FINGERPRINT_DEFAULTS).slice(0, SEARCH_WEIGHTS.length);
export const CODES_A_UNIT = 500;
/** Keeps one equal block, such as any two flat sheets have, from making two shapes equal. */
const FLOOR = 0.02;
const SHARPNESS = 1.5;

/** Each block without what all shapes share, and at unit length. */
export function searchCodes(
  fingerprints: Int8Array[],
  allocate: Executor['allocate'] = (bytes) => new ArrayBuffer(bytes),
): Codes {
  const width = sum(SEARCH_BLOCKS);
  const data = new Int8Array(allocate(fingerprints.length * width));
  withKernels((kernels) => {
    const address = kernels.allocate(width);
    for (const [row, fingerprint] of fingerprints.entries()) {
      kernels.view(Int8Array, address, width).set(fingerprint.subarray(0, width));
      for (let block = 0, start = address; block < SEARCH_BLOCKS.length; start += SEARCH_BLOCKS[block++])
        kernels.sharpenBlock(start, Math.floor(Math.sqrt(2 * SEARCH_BLOCKS[block])), CODES_A_UNIT);
      data.set(kernels.view(Int8Array, address, width), row * width);
    }
  });
  return { data, rows: fingerprints.length, blocks: SEARCH_BLOCKS };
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
  for (const row of range(size))
    for (let column = 0; column < row; column++) matrix.data[column * size + row] = matrix.data[row * size + column];
  return matrix;
}
