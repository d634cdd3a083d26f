// A few numbers that stand in for a fingerprint in an approximate index: its search codes along the leading
// principal axes of a sample. The last is the length of what those leave out, which sets odd shapes apart.
import { range, sum } from '../base/arrays.js';
import { principalMix } from '../learn/axes.js';
import { type Codes, codeGram, codeProducts } from '../learn/codes.js';
import { createMatrix, product, rowOf, squaredNorm, transposed } from '../learn/matrix.js';
import { CODES_A_UNIT } from '../learn/sharpen.js';
import { SEARCH_BLOCKS, SEARCH_WEIGHTS, searchCodes } from './similarity.js';

export const COMPACT_LENGTH = 192;
const AXES = COMPACT_LENGTH - 1;
/** How many fingerprints the axes should be fitted to. */
export const AXES_SAMPLE = 1500;
/** About the cosine between what is left out of two neighbours. */
const SHARED_REMAINDER = 0.72;
const POWER_STEPS = 3;
/** A unit axis has entries near 0.01, and few of ten times that. */
const CODES_AN_AXIS = 1500;

/** By subspace iteration on combinations of the sample, which are far shorter than fingerprints. */
export function fitAxes(fingerprints: Int8Array[]): Int8Array {
  const codes = searchCodes(fingerprints);
  const weights = SEARCH_WEIGHTS.map((weight) => weight / CODES_A_UNIT ** 2);
  const mix = principalMix(codeGram(codes, weights), AXES, POWER_STEPS);
  const columns = transposed(createMatrix(codes.rows, sum(SEARCH_BLOCKS), new Float32Array(codes.data)));
  const axes = new Int8Array(AXES * columns.rows);
  for (const [at, value] of product(mix, columns).data.entries())
    axes[at] = Math.max(-127, Math.min(127, Math.round((value * CODES_AN_AXIS) / CODES_A_UNIT)));
  return axes;
}

/** A unit vector for each fingerprint, end to end. */
export function compactCodes(task: { fingerprints: Int8Array[]; axes: Int8Array }): Float32Array {
  const axes: Codes = { data: task.axes, rows: AXES, blocks: SEARCH_BLOCKS };
  const weights = SEARCH_WEIGHTS.map((weight) => weight / CODES_A_UNIT / CODES_AN_AXIS);
  const along = codeProducts(searchCodes(task.fingerprints), axes, weights);
  const compact = new Float32Array(along.rows * COMPACT_LENGTH);
  for (const row of range(along.rows)) {
    compact.set(rowOf(along, row), row * COMPACT_LENGTH);
    const leftOut = Math.sqrt(Math.max(0, 1 - squaredNorm(rowOf(along, row))));
    compact[row * COMPACT_LENGTH + AXES] = leftOut;
  }
  return compact;
}

/** A query for similar shapes rather than copies. What their codes leave out agrees with its own only in part. */
export function forRelatives(code: Float32Array): Float32Array {
  return code.with(AXES, SHARED_REMAINDER * code[AXES]);
}
