// Learns a metric from a sample of fingerprints, with no labels.
//
// 1. Each block is whitened in part along its principal axes, so that what most shapes vary in does not drown the rest.
// 2. A block counts for more if its neighbours' neighbours are neighbours too, since it then sees tight families.
// 3. The directions in which near neighbours differ are shrunk, as Radenović, Tolias and Chum (2018) do with pairs
//    that are known to match.
import { range, sum } from '../base/arrays.js';
import { type Executor, inlineExecutor } from '../base/executor.js';
import { leadingRows, meanOnDiagonal, principalMix, whitener } from './axes.js';
import { type Codes, codeGram } from './codes.js';
import { createMatrix, type Matrix, normaliseRows, product, rowOf, transposed } from './matrix.js';
import { blockOf, CODE_SCALE, EMBEDDING_LENGTH, METRIC_BLOCKS, type Metric, sideBySide, toBytes } from './metric.js';
import { highest } from './neighbours.js';
import { sharpened } from './sharpen.js';
import { variedSample } from './varied-sample.js';

/** The fit's time grows with the square of this. */
const SAMPLE = 900;
const BLOCK_AXES = 128;
const POWER_STEPS = 2;
/** Below this many rows, a thread takes longer to start than to help. */
const LEAST_THREADED = 400;
/** The mean is taken as if this many more rows were zero, so that a few shapes keep as many directions. */
const CENTRE_PRIOR = 4;
/** Axes with less than this share of a block's variance are hardly whitened: they are mostly noise. */
const BLOCK_RIDGE = 0.01;
/** Nor are those that hold less than this many rows do. Whitened, a few shapes would all be equally far apart. */
const LEAST_ROWS_WHITENED = 2;
/** The neighbourhood sizes at which a block's tightness is measured, and how steeply its weight follows. */
const TIGHTNESS_SIZES = [3, 6, 12];
const STEEPNESS = 12;
/** A size is tried only if the rows could fill this many families of it, since any few rows seem tight. */
const LEAST_FAMILIES = 8;
/** The weights at equal tightness. `creases` is the noisiest block, and also the one that the others repeat least. */
const BLOCK_WEIGHTS = [1, 1, 1.7, 2.2];
/** Few enough to be of one kind even in a small class. A pair counts for less if only one side chose it. */
const PAIRS_A_ROW = 3;
const ONE_SIDED = 0.3;
/** As a multiple of the pairs' mean variance. Less trusts the pairs more. */
const PAIR_RIDGE = 3;
/** Among fewer rows than this, neighbours are often of different kinds, so the pairs are trusted less. */
const FEW_ROWS = 100;

/** `rows` are of unit length. In bytes, their products take a quarter of the time. */
function nearestOthers(rows: Matrix, count: number): number[][] {
  const products = codeGram({ data: toBytes(rows.data, CODE_SCALE), rows: rows.rows, blocks: [rows.columns] }, [1]);
  return range(rows.rows).map((row) => highest(rowOf(products, row), count, (other) => other !== row));
}

/** The share of its neighbours' neighbours that are a row's own, at the size of family that suits the rows best. */
function tightness(rows: Matrix): number {
  const nearest = nearestOthers(rows, Math.max(...TIGHTNESS_SIZES));
  const shares = TIGHTNESS_SIZES.filter((size, at) => at === 0 || size * LEAST_FAMILIES <= rows.rows).map((size) => {
    const lists = nearest.map((others) => others.slice(0, size));
    const shared = lists.flatMap((own, row) =>
      own.map((other) => lists[other].filter((next) => next === row || own.includes(next)).length),
    );
    return sum(shared) / (rows.rows * size ** 2);
  });
  return Math.max(...shares);
}

function covarianceOf(rows: Matrix): Matrix {
  const columns = transposed(rows);
  return product(columns, columns);
}

/** Takes the mean from `codes` in place, and gives it. */
function centreCodes({ data, rows, blocks: [length] }: Codes): Int8Array {
  const totals = new Int32Array(length);
  for (let start = 0; start < data.length; start += length)
    for (let at = 0; at < length; at++) totals[at] += data[start + at];
  const centre = Int8Array.from(totals, (total) => Math.round(total / (rows + CENTRE_PRIOR)));
  for (let start = 0; start < data.length; start += length)
    for (let at = 0; at < length; at++) data[start + at] = Math.max(-127, Math.min(127, data[start + at] - centre[at]));
  return centre;
}

function fillingBytes(values: Float32Array): Int8Array {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return toBytes(values, 127 / (largest || 1));
}

/** One block's centre and whitened axes, and the sample's unit coordinates along them. */
export function fitBlock({ sample, block }: { sample: Codes; block: number }) {
  const codes = blockOf(sample, block);
  const centre = centreCodes(codes);
  const gram = codeGram(codes, [1]);
  const scale = 1 / (meanOnDiagonal(gram) || 1);
  for (let at = 0; at < gram.data.length; at++) gram.data[at] *= scale;
  const principal = principalMix(gram, Math.min(BLOCK_AXES, codes.rows), POWER_STEPS);
  const along = product(gram, principal);
  const whitening = whitener(covarianceOf(along), BLOCK_RIDGE * codes.rows + LEAST_ROWS_WHITENED);
  const columns = transposed(createMatrix(codes.rows, centre.length, new Float32Array(codes.data)));
  const axes = product(product(whitening, transposed(principal)), columns);
  const coordinates = normaliseRows(product(along, whitening));
  return { centre, axes: fillingBytes(axes.data), coordinates, tightness: tightness(coordinates) };
}

/** The covariance of the differences between near neighbours. */
function pairCovariance(rows: Matrix): Matrix {
  const nearest = nearestOthers(rows, PAIRS_A_ROW);
  // Summed for each row first, the differences need one product with the rows, however many pairs there are.
  const pulls = createMatrix(rows.rows, rows.columns);
  for (const [row, others] of nearest.entries()) {
    for (const other of others) {
      const weight = nearest[other].includes(row) ? 1 : ONE_SIDED;
      const [a, b, pullOnA, pullOnB] = [rowOf(rows, row), rowOf(rows, other), rowOf(pulls, row), rowOf(pulls, other)];
      for (let at = 0; at < a.length; at++) {
        pullOnA[at] += weight * (a[at] - b[at]);
        pullOnB[at] -= weight * (a[at] - b[at]);
      }
    }
  }
  return product(transposed(rows), transposed(pulls));
}

function scaleColumns(matrix: Matrix, scales: Float32Array): Matrix {
  const { data, columns } = matrix;
  for (let start = 0; start < data.length; start += columns)
    for (let column = 0; column < columns; column++) data[start + column] *= scales[column];
  return matrix;
}

function fitMixing(blocks: ReturnType<typeof fitBlock>[]): Float32Array {
  const weights = blocks.map((block, place) => BLOCK_WEIGHTS[place] * Math.exp(STEEPNESS * block.tightness));
  const joined = sideBySide(blocks.map(({ coordinates }) => coordinates));
  const scales = Float32Array.from(range(joined.columns), (column) =>
    Math.sqrt(weights[Math.floor((column * blocks.length) / joined.columns)] / sum(weights)),
  );
  const rows = scaleColumns(joined, scales);
  const pairs = pairCovariance(rows);
  const whitening = whitener(pairs, (1 + FEW_ROWS / rows.rows) * PAIR_RIDGE * (meanOnDiagonal(pairs) || 1));
  const whitened = normaliseRows(product(rows, whitening));
  const leading = leadingRows(covarianceOf(whitened), Math.min(EMBEDDING_LENGTH, rows.rows), POWER_STEPS);
  const mixing = new Float32Array(EMBEDDING_LENGTH * rows.columns);
  mixing.set(scaleColumns(product(leading, transposed(whitening)), scales).data);
  return mixing;
}

/** It needs at least one fingerprint, and takes a bounded time however many there are. */
export async function fitMetric(fingerprints: Int8Array[], executor: Executor): Promise<Metric> {
  const sample = sharpened(variedSample(fingerprints, SAMPLE), METRIC_BLOCKS, executor.allocate);
  const blocks = await (sample.rows < LEAST_THREADED ? inlineExecutor : executor).map(
    fitBlock,
    METRIC_BLOCKS.map((_, block) => ({ sample, block })),
  );
  const [width, count] = [sum(METRIC_BLOCKS), blocks[0].coordinates.columns];
  const [centre, axes] = [new Int8Array(width), new Int8Array(executor.allocate(count * width))];
  for (const [block, fitted] of blocks.entries()) {
    const [start, length] = [sum(METRIC_BLOCKS.slice(0, block)), METRIC_BLOCKS[block]];
    centre.set(fitted.centre, start);
    for (const axis of range(count))
      axes.set(fitted.axes.subarray(axis * length, (axis + 1) * length), axis * width + start);
  }
  return { centre, axes, mixing: fitMixing(blocks) };
}
