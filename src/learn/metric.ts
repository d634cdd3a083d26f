// A collection's own space, in which the cosine says how alike two of its kind of shapes are. See fit-metric.ts.
import { range, spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { blockDistances, blockProducts, type Codes, codeProducts, stackCodes, TILE_ROWS } from './codes.js';
import { copyInto, createMatrix, type Matrix, normaliseRows, product, windowOf } from './matrix.js';
import { sharpened } from './sharpen.js';

/** The lengths of a fingerprint's `context`, `layout`, `surface` and `creases`. */
export const METRIC_BLOCKS = [3240, 2080, 1596, 1620];
export const EMBEDDING_LENGTH = 256;
/** A code is an embedding times this, in bytes. */
export const CODE_SCALE = 127;
const ROWS_A_TASK = 4 * TILE_ROWS;

export interface Metric {
  /** What is taken from a sharpened fingerprint first. */
  centre: Int8Array;
  /** Rows of a fingerprint's length. Each holds one whitened axis of every block. */
  axes: Int8Array;
  /** `EMBEDDING_LENGTH` rows that take the blocks' coordinates, end to end, to an embedding. */
  mixing: Float32Array;
}

/** One block of every row. */
export function blockOf({ data, rows, blocks }: Codes, block: number): Codes {
  const [start, width] = [sum(blocks.slice(0, block)), sum(blocks)];
  return stackCodes(
    range(rows).map((row) => data.subarray(row * width + start, row * width + start + blocks[block])),
    [blocks[block]],
  );
}

/** For each block, the unit vector along its axes of each row of sharpened `codes`. */
export function blockCoordinates({ centre, axes }: Pick<Metric, 'centre' | 'axes'>, codes: Codes): Matrix[] {
  const axisCodes = { data: axes, rows: axes.length / centre.length, blocks: METRIC_BLOCKS };
  const origin = { data: centre, rows: 1, blocks: METRIC_BLOCKS };
  const offsets = blockProducts(origin, axisCodes);
  return blockProducts(codes, axisCodes).map((along, block) => {
    const [{ data, columns }, offset] = [along, offsets[block].data];
    for (let start = 0; start < data.length; start += columns)
      for (let axis = 0; axis < columns; axis++) data[start + axis] -= offset[axis];
    return normaliseRows(along);
  });
}

export function sideBySide(matrices: Matrix[]): Matrix {
  const [{ rows, columns }] = matrices;
  const joined = createMatrix(rows, columns * matrices.length);
  for (const [place, matrix] of matrices.entries())
    copyInto(windowOf(joined, [0, rows], [place * columns, (place + 1) * columns]), matrix);
  return joined;
}

/** A unit row for each fingerprint, on this thread. */
export function embedRows({ metric, fingerprints }: { metric: Metric; fingerprints: Int8Array[] }): Matrix {
  const joined = sideBySide(blockCoordinates(metric, sharpened(fingerprints, METRIC_BLOCKS)));
  return normaliseRows(product(joined, createMatrix(EMBEDDING_LENGTH, joined.columns, metric.mixing)));
}

/** A unit row for each fingerprint. */
export async function embeddings(metric: Metric, fingerprints: Int8Array[], executor: Executor): Promise<Matrix> {
  const tasks = spans(fingerprints.length, ROWS_A_TASK).map((span) => ({
    metric,
    fingerprints: stackedViews(fingerprints.slice(...span), executor),
  }));
  const result = createMatrix(fingerprints.length, EMBEDDING_LENGTH);
  for (const [task, { data }] of (await executor.map(embedRows, tasks)).entries())
    result.data.set(data, task * ROWS_A_TASK * EMBEDDING_LENGTH);
  return result;
}

/** A view that is sent to a thread takes its whole buffer along, unless that is shared. */
function stackedViews(rows: Int8Array[], { allocate }: Executor): Int8Array[] {
  const data = new Int8Array(allocate(sum(rows.map(({ length }) => length))));
  let end = 0;
  return rows.map((row) => {
    data.set(row, end);
    end += row.length;
    return data.subarray(end - row.length, end);
  });
}

export function embeddedCodes(data: Int8Array): Codes {
  return { data, rows: data.length / EMBEDDING_LENGTH, blocks: [EMBEDDING_LENGTH] };
}

/** Each value times `scale`, which must leave it within a byte. */
export function toBytes(
  values: Float32Array,
  scale: number,
  allocate: Executor['allocate'] = (bytes) => new ArrayBuffer(bytes),
): Int8Array {
  const bytes = new Int8Array(allocate(values.length));
  // Several times as quick as Math.round.
  for (let at = 0; at < values.length; at++) bytes[at] = ((scale * values[at] + 128.5) | 0) - 128;
  return bytes;
}

/** Unit rows in a quarter of the memory. */
export function toCodes({ data }: Matrix, allocate?: Executor['allocate']): Codes {
  return embeddedCodes(toBytes(data, CODE_SCALE, allocate));
}

/** The fingerprints' embeddings as codes, in memory that tasks share. */
export async function embed(metric: Metric, fingerprints: Int8Array[], executor: Executor): Promise<Codes> {
  return toCodes(await embeddings(metric, fingerprints, executor), executor.allocate);
}

export function cosines(a: Codes, b: Codes): Matrix {
  return codeProducts(a, b, [1 / CODE_SCALE ** 2]);
}

/** From 0 to 2, from each row of `a`, of which there should be at most `TILE_ROWS`, to each of `b`. */
export function codeDistances(a: Codes, b: Codes): Matrix {
  const [distances] = blockDistances(a, b);
  const { data } = distances;
  for (let at = 0; at < data.length; at++) data[at] = Math.sqrt(data[at]) / CODE_SCALE;
  return distances;
}
