// One similarity between any two fingerprints. It needs no labels and no collection, so it means the same everywhere.
import { range, spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../descriptors/fingerprint.js';
import { blockDistances, type Codes, sliceCodes, stackCodes, TILE_ROWS } from '../learn/codes.js';
import { createMatrix, type Matrix, windowOf } from '../learn/matrix.js';

const BLOCKS = blockLengths(FINGERPRINT_DEFAULTS);
/** For `context`, `layout` and `surface`. The last survives bending, and counts most. */
const WEIGHTS = [0.38, 0.05, 0.57];
const CODES_A_UNIT = 500;
/** Keeps one equal block, such as any two flat sheets have, from making two shapes equal. */
const FLOOR = 0.02;
const SHARPNESS = 1.5;

/**
 * Drops a block's diagonal, which is mostly sampling noise, and its row and column means, which all shapes share and
 * which make bland shapes everyone's neighbour. What is left is scaled to unit length.
 */
function sharpenBlock(block: Int8Array, target: Int8Array): void {
  const size = Math.floor(Math.sqrt(2 * block.length));
  const means = new Float64Array(size);
  for (let row = 0, at = 0; row < size; row++, at++) {
    for (let column = 0; column < row; column++, at++) {
      means[row] += block[at] / size;
      means[column] += block[at] / size;
    }
  }
  const overall = sum(means) / size;
  const centred = new Float32Array(block.length);
  let squares = 0;
  for (let row = 0, at = 0; row < size; row++, at++) {
    for (let column = 0; column < row; column++, at++) {
      centred[at] = block[at] - means[row] - means[column] + overall;
      squares += centred[at] * centred[at];
    }
  }
  const scale = CODES_A_UNIT / Math.sqrt(squares || 1);
  for (let at = 0; at < block.length; at++) target[at] = Math.max(-127, Math.min(127, Math.round(scale * centred[at])));
}

export function searchCodes(fingerprints: Int8Array[], allocate?: Executor['allocate']): Codes {
  const codes = stackCodes(fingerprints, BLOCKS, allocate);
  for (let at = 0, block = 0; at < codes.data.length; at += BLOCKS[block], block = (block + 1) % BLOCKS.length) {
    const values = codes.data.subarray(at, at + BLOCKS[block]);
    sharpenBlock(values, values);
  }
  return codes;
}

/** Writes the similarity, from 0 to 1, of each row of `a` to each of `b`. */
export function fillShapeSimilarities({ a, b, target }: { a: Codes; b: Codes; target: Matrix }): void {
  const [first, second, third] = blockDistances(a, b).map(({ data }) => data);
  const logOf = (squared: number) => Math.log(FLOOR + Math.max(0, squared) / CODES_A_UNIT ** 2);
  for (let row = 0, at = 0; row < a.rows; row++) {
    for (let column = 0; column < b.rows; column++, at++) {
      const distance = Math.exp(
        WEIGHTS[0] * logOf(first[at]) + WEIGHTS[1] * logOf(second[at]) + WEIGHTS[2] * logOf(third[at]),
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

/** Between all rows of codes that came from `executor.allocate`. */
export async function allSimilarities(codes: Codes, executor: Executor): Promise<Matrix> {
  const size = codes.rows;
  const matrix = createMatrix(size, size, new Float32Array(executor.allocate(4 * size * size)));
  const jobs = spans(size, TILE_ROWS).map((rows) => ({
    a: sliceCodes(codes, rows),
    b: sliceCodes(codes, [0, rows[1]]),
    target: windowOf(matrix, rows, [0, rows[1]]),
  }));
  await executor.map(fillShapeSimilarities, jobs.reverse());
  for (const row of range(size))
    for (let column = 0; column < row; column++) matrix.data[column * size + row] = matrix.data[row * size + column];
  return matrix;
}
