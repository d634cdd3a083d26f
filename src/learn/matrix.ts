import { roundUp, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import type { Address } from '../kernels/kernels.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';

/** A row-major float32 matrix, or a window on one. */
export interface Matrix {
  data: Float32Array;
  rows: number;
  columns: number;
  /** The distance in `data` from one row to the next. */
  stride: number;
}

/** Two operand tiles fit a 1 MB cache. The depth is no power of two, so that rows fall in different cache sets. */
const TILE_SIDE = 256;
const TILE_DEPTH = 408;
/** Up to this length, a loop copies a row sooner than a view on it can be made. */
const SHORT_ROW = 48;
/** Rows are turned into columns this many at a time, so that each line of the cache is read and written whole. */
const BAND = 32;

export function createMatrix(
  rows: number,
  columns: number,
  data: Float32Array = new Float32Array(rows * columns),
): Matrix {
  return { data, rows, columns, stride: columns };
}

/** A matrix of zeros that tasks can write to. */
export function sharedMatrix(rows: number, columns: number, { allocate }: Executor): Matrix {
  return createMatrix(rows, columns, new Float32Array(allocate(4 * rows * columns)));
}

export function rowOf({ data, columns, stride }: Matrix, row: number): Float32Array {
  return data.subarray(row * stride, row * stride + columns);
}

export function toArrays(matrix: Matrix): number[][] {
  const { data, columns, stride } = matrix;
  return Array.from({ length: matrix.rows }, (_, row) => {
    const values: number[] = [];
    for (let column = 0; column < columns; column++) values.push(data[row * stride + column]);
    return values;
  });
}

/** As `argMax`, which sees too many kinds of array to be fast. */
export function placeOfLargest(values: Float32Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

export function squaredNorm(values: Float32Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] * values[index];
  return total;
}

/** Scales each row to unit length, in place. A row of zeros stays. */
export function normaliseRows(matrix: Matrix): Matrix {
  for (let row = 0; row < matrix.rows; row++) {
    const values = rowOf(matrix, row);
    const scale = 1 / (Math.sqrt(squaredNorm(values)) || 1);
    for (let column = 0; column < values.length; column++) values[column] *= scale;
  }
  return matrix;
}

/** Copies the lower triangle of a square matrix to the upper. */
export function mirror({ data, rows, stride }: Matrix): void {
  for (const [start, end] of spans(rows, BAND))
    for (let column = 0; column < end; column++)
      for (let row = Math.max(start, column + 1); row < end; row++)
        data[column * stride + row] = data[row * stride + column];
}

export function pickRows(matrix: Matrix, rows: number[]): Matrix {
  const result = createMatrix(rows.length, matrix.columns);
  for (let place = 0; place < rows.length; place++) result.data.set(rowOf(matrix, rows[place]), place * matrix.columns);
  return result;
}

/** A window on the rows and columns in two [start, end) spans. */
export function windowOf({ data, stride }: Matrix, [top, bottom]: number[], [left, right]: number[]): Matrix {
  return { data: data.subarray(top * stride + left), rows: bottom - top, columns: right - left, stride };
}

export function transposed({ data, rows, columns, stride }: Matrix, target = createMatrix(columns, rows)): Matrix {
  const { data: result, stride: resultStride } = target;
  for (let start = 0; start < rows; start += BAND) {
    const end = Math.min(rows, start + BAND);
    for (let column = 0; column < columns; column++)
      for (let row = start; row < end; row++) result[column * resultStride + row] = data[row * stride + column];
  }
  return target;
}

export function copyInto(target: Matrix, source: Matrix): void {
  if (target.stride === target.columns && source.stride === target.columns) {
    target.data.set(source.data.subarray(0, target.rows * target.columns));
    return;
  }
  if (target.columns <= SHORT_ROW) {
    const [from, to] = [source.data, target.data];
    for (let row = 0; row < target.rows; row++)
      for (let column = 0; column < target.columns; column++)
        to[row * target.stride + column] = from[row * source.stride + column];
    return;
  }
  for (let row = 0; row < target.rows; row++) {
    target.data.set(
      source.data.subarray(row * source.stride, row * source.stride + target.columns),
      row * target.stride,
    );
  }
}

/** The kernels take matrices whose sides are padded with zeros to multiples of four. */
export function padded(side: number): number {
  return roundUp(side, 4);
}

/** A window on a padded matrix in the kernels' memory. */
export function matrixAt(kernels: Kernels, address: Address, rows: number, columns: number): Matrix {
  const stride = padded(columns);
  return { data: kernels.view(Float32Array, address, padded(rows) * stride), rows, columns, stride };
}

export function putMatrix(kernels: Kernels, matrix: Matrix): Address {
  const address = kernels.allocate(4 * padded(matrix.rows) * padded(matrix.columns));
  const target = matrixAt(kernels, address, matrix.rows, matrix.columns);
  if (target.data.length !== matrix.rows * matrix.columns) target.data.fill(0);
  copyInto(target, matrix);
  return address;
}

/** As `putMatrix` for a square matrix's lower triangle, with each row running on to a multiple of four. */
export function putLower(kernels: Kernels, { data, rows, stride }: Matrix): Address {
  const side = padded(rows);
  const address = kernels.allocate(4 * side * side);
  const target = kernels.view(Float32Array, address, side * side);
  if (stride === side) target.set(data.subarray(0, rows * side));
  else
    for (let row = 0; row < rows; row++)
      target.set(data.subarray(row * stride, row * stride + padded(row + 1)), row * side);
  return address;
}

export function takeMatrix(kernels: Kernels, address: Address, rows: number, columns: number): Matrix {
  const result = createMatrix(rows, columns);
  copyInto(result, matrixAt(kernels, address, rows, columns));
  return result;
}

/** target += factor · a · bᵀ */
export function addProduct(target: Matrix, a: Matrix, b: Matrix, factor = 1): void {
  for (const rows of spans(a.rows, TILE_SIDE)) {
    for (const columns of spans(b.rows, TILE_SIDE)) {
      const tile = windowOf(target, rows, columns);
      withKernels((kernels) => {
        const sums = putMatrix(kernels, tile);
        for (const depth of spans(a.columns, TILE_DEPTH)) {
          withKernels(() => {
            const left = putMatrix(kernels, windowOf(a, rows, depth));
            const right = putMatrix(kernels, windowOf(b, columns, depth));
            kernels.multiply(
              left,
              padded(tile.rows),
              right,
              padded(tile.columns),
              padded(depth[1] - depth[0]),
              sums,
              factor,
            );
          });
        }
        copyInto(tile, matrixAt(kernels, sums, tile.rows, tile.columns));
      });
    }
  }
}

/** a · bᵀ */
export function product(a: Matrix, b: Matrix): Matrix {
  const result = createMatrix(a.rows, b.rows);
  addProduct(result, a, b);
  return result;
}
