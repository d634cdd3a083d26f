// One similarity between any two fingerprints. It needs no labels and no collection, so it means the same everywhere.
import type { Executor } from '../base/executor.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../descriptors/fingerprint.js';
import { blockDistances, type Codes } from '../learn/codes.js';
import { createMatrix, type Matrix } from '../learn/matrix.js';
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

/** The similarity, from 0 to 1, of each row of `a` to each of `b`. `a` should have at most `TILE_ROWS` rows. */
export function shapeSimilarities(a: Codes, b: Codes): Matrix {
  const target = createMatrix(a.rows, b.rows);
  const [first, second, third] = blockDistances(a, b).map(({ data }) => data);
  const [firstWeight, secondWeight, thirdWeight] = SEARCH_WEIGHTS;
  const logOf = (squared: number) => Math.log(FLOOR + Math.max(0, squared) / CODES_A_UNIT ** 2);
  for (let at = 0; at < target.data.length; at++) {
    const distance = Math.exp(
      firstWeight * logOf(first[at]) + secondWeight * logOf(second[at]) + thirdWeight * logOf(third[at]),
    );
    target.data[at] = Math.exp(SHARPNESS * (FLOOR - distance));
  }
  return target;
}
