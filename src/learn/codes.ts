import { spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import type { Address } from '../kernels/kernels.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { type DistanceTable, lookUp } from './distance-table.js';
import {
  copyInto,
  createMatrix,
  type Matrix,
  matrixAt,
  mirror,
  padded,
  putMatrix,
  sharedMatrix,
  takeMatrix,
  windowOf,
} from './matrix.js';

/** Rows of byte-sized numbers. Each row is several blocks end to end, whose distances are weighted apart. */
export interface Codes {
  data: Int8Array;
  rows: number;
  blocks: number[];
  /** With this, each row holds only its number in the table, and so must the rows that it is compared with. */
  table?: DistanceTable;
}

/** This many rows of the longest block, widened, fit a 1 MB cache. */
export const TILE_ROWS = 96;

export function stackCodes(
  rows: Int8Array[],
  blocks: number[],
  allocate = (bytes: number): ArrayBufferLike => new ArrayBuffer(bytes),
): Codes {
  const width = sum(blocks);
  const data = new Int8Array(allocate(rows.length * width));
  for (let index = 0; index < rows.length; index++) data.set(rows[index], index * width);
  return { data, rows: rows.length, blocks };
}

/** Takes each block's codes by its step, which is 1 or 2. `blocks` are the lengths that result. */
export function thinned(row: Int8Array, { blocks, steps }: { blocks: number[]; steps?: number[] }): Int8Array {
  if (!steps) return row;
  const result = new Int8Array(sum(blocks));
  for (
    let block = 0, from = 0, to = 0;
    block < blocks.length;
    from += steps[block] * blocks[block], to += blocks[block++]
  ) {
    if (steps[block] === 1) result.set(row.subarray(from, from + blocks[block]), to);
    // Narrowing keeps the first byte of each pair.
    else result.set(new Int16Array(row.slice(from, from + 2 * blocks[block]).buffer), to);
  }
  return result;
}

export function pickCodes(codes: Codes, rows: number[], allocate?: Executor['allocate']): Codes {
  const width = sum(codes.blocks);
  const picked = rows.map((row) => codes.data.subarray(row * width, (row + 1) * width));
  return { ...codes, ...stackCodes(picked, codes.blocks, allocate) };
}

export function sliceCodes(codes: Codes, [start, end]: number[]): Codes {
  const width = sum(codes.blocks);
  return { ...codes, data: codes.data.subarray(start * width, end * width), rows: end - start };
}

function putCodes(kernels: Kernels, { data, rows, blocks }: Codes): Address {
  // The padding rows hold whatever was there; their distances are never read.
  const address = kernels.allocate(padded(rows) * sum(blocks));
  kernels.view(Int8Array, address, data.length).set(data);
  return address;
}

/** Calls `take` with the squared distances, block by block, from all rows of `a` to each tile of `b`. */
function eachTile(a: Codes, b: Codes, take: (kernels: Kernels, distances: Address[], columns: number[]) => void): void {
  const width = sum(a.blocks);
  withKernels((kernels) => {
    if (b.table) return take(kernels, lookUp(kernels, b.table, a.data, b.data), [0, b.rows]);
    const left = putCodes(kernels, a);
    for (const columns of spans(b.rows, TILE_ROWS)) {
      withKernels(() => {
        const tile = sliceCodes(b, columns);
        const right = putCodes(kernels, tile);
        const distances = a.blocks.map((length, block) => {
          const start = sum(a.blocks.slice(0, block));
          return kernels.squaredDistances(
            left + start,
            padded(a.rows),
            right + start,
            padded(tile.rows),
            width,
            length,
          );
        });
        take(kernels, distances, columns);
      });
    }
  });
}

function copyTile(kernels: Kernels, address: Address, target: Matrix, columns: number[]): void {
  const tile = windowOf(target, [0, target.rows], columns);
  copyInto(tile, matrixAt(kernels, address, tile.rows, tile.columns));
}

function gaussianAt(kernels: Kernels, distances: Address[], scales: number[], length: number): Address {
  return kernels.gaussian(
    kernels.put(Uint32Array.from(distances)),
    kernels.put(Float32Array.from(scales)),
    scales.length,
    length,
  );
}

/** Writes each block's squared distances to its target. `a` should have at most `TILE_ROWS` rows. */
export function fillDistances({ a, b, targets }: { a: Codes; b: Codes; targets: Matrix[] }): void {
  eachTile(a, b, (kernels, distances, columns) => {
    for (const [block, target] of targets.entries()) copyTile(kernels, distances[block], target, columns);
  });
}

/** Writes exp(−Σ scale · squared distance) over the blocks. `a` should have at most `TILE_ROWS` rows. */
export function fillSimilarities({
  a,
  b,
  scales,
  target,
}: {
  a: Codes;
  b: Codes;
  scales: number[];
  target: Matrix;
}): void {
  eachTile(a, b, (kernels, distances, columns) => {
    copyTile(
      kernels,
      gaussianAt(kernels, distances, scales, padded(a.rows) * padded(columns[1] - columns[0])),
      target,
      columns,
    );
  });
}

export function similarities(a: Codes, b: Codes, scales: number[]): Matrix {
  const target = createMatrix(a.rows, b.rows);
  fillSimilarities({ a, b, scales, target });
  return target;
}

/** Strips of rows that together cover the lower triangle of all pairs, longest first so that cores finish together. */
function lowerStrips(codes: Codes): { a: Codes; b: Codes; of: (matrix: Matrix) => Matrix }[] {
  return spans(codes.rows, TILE_ROWS)
    .reverse()
    .map((rows) => ({
      a: sliceCodes(codes, rows),
      b: sliceCodes(codes, [0, rows[1]]),
      of: (matrix) => windowOf(matrix, rows, [0, rows[1]]),
    }));
}

/** Writes the lower triangle of the similarities among `codes`. */
export async function fillKernel(kernel: Matrix, codes: Codes, scales: number[], executor: Executor): Promise<void> {
  await executor.map(
    fillSimilarities,
    lowerStrips(codes).map(({ a, b, of }) => ({ a, b, scales, target: of(kernel) })),
  );
}

export function blockDistances(a: Codes, b: Codes): Matrix[] {
  const targets = a.blocks.map(() => createMatrix(a.rows, b.rows));
  fillDistances({ a, b, targets });
  return targets;
}

/** Adds each block's dot products, times its weight, to its target. The targets may be one matrix. */
function addProducts(targets: Matrix[], a: Codes, b: Codes, weights: number[]): void {
  for (const rows of spans(a.rows, TILE_ROWS)) {
    for (const columns of spans(b.rows, TILE_ROWS)) {
      withKernels((kernels) => {
        const [left, right] = [putCodes(kernels, sliceCodes(a, rows)), putCodes(kernels, sliceCodes(b, columns))];
        for (const [block, length] of a.blocks.entries()) {
          const tile = windowOf(targets[block], rows, columns);
          const [sums, start] = [putMatrix(kernels, tile), sum(a.blocks.slice(0, block))];
          kernels.addCodeProducts(
            left + start,
            padded(tile.rows),
            right + start,
            padded(tile.columns),
            sum(a.blocks),
            length,
            weights[block],
            sums,
          );
          copyInto(tile, matrixAt(kernels, sums, tile.rows, tile.columns));
        }
      });
    }
  }
}

/** The dot products of each row of `a` with each of `b`, with a weight for each block. */
export function codeProducts(a: Codes, b: Codes, weights: number[]): Matrix {
  const products = createMatrix(a.rows, b.rows);
  addProducts(Array(weights.length).fill(products), a, b, weights);
  return products;
}

/** The dot products of each row of `a` with each of `b`, block by block. */
export function blockProducts(a: Codes, b: Codes): Matrix[] {
  const products = a.blocks.map(() => createMatrix(a.rows, b.rows));
  addProducts(products, a, b, Array(products.length).fill(1));
  return products;
}

/** As `codeProducts(codes, codes, weights)`, in half the time. */
export function codeGram(codes: Codes, weights: number[]): Matrix {
  const gram = createMatrix(codes.rows, codes.rows);
  for (const { a, b, of } of lowerStrips(codes)) addProducts(Array(weights.length).fill(of(gram)), a, b, weights);
  mirror(gram);
  return gram;
}

export interface PairDistances {
  /** Each block's squared distances between all rows, in the lower triangles of padded matrices that tasks can share. */
  distances: Matrix[];
  /** Each block's mean. */
  spreads: number[];
}

function meanBelowDiagonal({ data, rows, stride }: Matrix): number {
  let total = 0;
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < row; column++) total += data[row * stride + column];
  return total / ((rows * (rows - 1)) / 2);
}

async function lowerDistances(codes: Codes, executor: Executor): Promise<Matrix[]> {
  const [all, side] = [[0, codes.rows], padded(codes.rows)];
  const distances = codes.blocks.map(() => windowOf(sharedMatrix(side, side, executor), all, all));
  await executor.map(
    fillDistances,
    lowerStrips(codes).map(({ a, b, of }) => ({ a, b, targets: distances.map(of) })),
  );
  return distances;
}

/** No spread is below `leastSpread`, so that noise between near copies is not blown up into a difference. */
export async function pairDistances(codes: Codes, leastSpread: number, executor: Executor): Promise<PairDistances> {
  const distances = await lowerDistances(codes, executor);
  return { distances, spreads: distances.map((matrix) => Math.max(meanBelowDiagonal(matrix), leastSpread)) };
}

export async function tabulate(codes: Codes, executor: Executor): Promise<DistanceTable> {
  const table = await lowerDistances(codes, executor);
  await executor.map(mirror, table);
  return table;
}

/** As `similarities`, from distances that are already known. */
export function gaussianOf(distances: Matrix[], scales: number[]): Matrix {
  const { rows, columns } = distances[0];
  return withKernels((kernels) => {
    const addresses = distances.map((matrix) => putMatrix(kernels, matrix));
    return takeMatrix(kernels, gaussianAt(kernels, addresses, scales, padded(rows) * padded(columns)), rows, columns);
  });
}
