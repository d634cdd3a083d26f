import { spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { withKernels } from '../kernels/kernels.js';
import {
  addProduct,
  copyInto,
  createMatrix,
  type Matrix,
  padded,
  product,
  putMatrix,
  rowOf,
  takeMatrix,
  transposed,
  windowOf,
} from './matrix.js';

/** The width of a block of columns, and the rows in one task. */
const BLOCK = 256;

/** L⁻ᵀ, for the positive definite L·Lᵀ whose lower triangle is given. The matrix's inverse is L⁻ᵀ·L⁻¹. */
export function inverseFactor(matrix: Matrix): Matrix {
  const size = matrix.rows;
  return withKernels((kernels) =>
    takeMatrix(kernels, kernels.inverseCholesky(putMatrix(kernels, matrix), padded(size)), size, size),
  );
}

interface BlockTask {
  system: Matrix;
  rows: number[];
  columns: number[];
}

/** Takes the share of all earlier columns out of a block. */
export function eliminateBlock({ system, rows, columns }: BlockTask): void {
  const earlier = [0, columns[0]];
  addProduct(windowOf(system, rows, columns), windowOf(system, rows, earlier), windowOf(system, columns, earlier), -1);
}

/** Divides a block by the diagonal block above it, which holds its own inverse by now. */
export function divideBlock({ system, rows, columns }: BlockTask): void {
  const block = windowOf(system, rows, columns);
  copyInto(block, product(block, windowOf(system, columns, columns)));
}

function blockJobs(system: Matrix, firstRow: number, columns: number[]): BlockTask[] {
  return spans(system.rows - firstRow, BLOCK).map((span) => ({
    system,
    rows: span.map((row) => firstRow + row),
    columns,
  }));
}

/** The L of L·Lᵀ, in the lower triangle of `system`, but with each of its diagonal blocks inverted. */
export interface Factor {
  system: Matrix;
  blocks: number[][];
}

/**
 * A blocked Cholesky factorisation, in place. `system` comes from `executor.allocate` and holds the lower triangle of
 * a positive definite matrix. Any further rows under it come out as from `forwardSubstitute`. The last `tail` columns
 * form one block.
 */
export async function factorise(system: Matrix, executor: Executor, tail = 0): Promise<Factor> {
  const size = system.columns;
  const blocks = [...spans(size - tail, BLOCK), ...(tail > 0 ? [[size - tail, size]] : [])];
  for (const columns of blocks) {
    if (columns[0] > 0) await executor.map(eliminateBlock, blockJobs(system, columns[0], columns));
    const diagonal = windowOf(system, columns, columns);
    transposed(inverseFactor(diagonal), diagonal);
    await executor.map(divideBlock, blockJobs(system, columns[1], columns));
  }
  return { system, blocks };
}

/** Turns each row b of `sides` into L⁻¹·b. */
export function forwardSubstitute({ system, blocks }: Factor, sides: Matrix): void {
  const all = [0, sides.rows];
  for (const columns of blocks) {
    const [block, earlier] = [windowOf(sides, all, columns), [0, columns[0]]];
    addProduct(block, windowOf(sides, all, earlier), windowOf(system, columns, earlier), -1);
    copyInto(block, product(block, windowOf(system, columns, columns)));
  }
}

/** Gives L⁻ᵀ·b for each row b of `sides`, which is overwritten. */
export function backSubstitute({ system, blocks }: Factor, sides: Matrix): Matrix {
  const all = [0, sides.rows];
  const solution = createMatrix(sides.rows, sides.columns);
  for (const columns of blocks.toReversed()) {
    const solved = product(windowOf(sides, all, columns), transposed(windowOf(system, columns, columns)));
    copyInto(windowOf(solution, all, columns), solved);
    const earlier = [0, columns[0]];
    addProduct(windowOf(sides, all, earlier), solved, transposed(windowOf(system, columns, earlier)), -1);
  }
  return solution;
}

export interface Solution {
  /** One row for each right-hand side. */
  solution: Matrix;
  /** The last `tail` entries on the diagonal of A⁻¹. */
  inverseDiagonal: Float32Array;
}

/** Solves A·x = b. `system` is as for `factorise`, with each b as a row under A. The tail's inverse comes for free. */
export async function solvePositive(system: Matrix, tail: number, executor: Executor): Promise<Solution> {
  const size = system.columns;
  const factor = await factorise(system, executor, tail);
  const inverseDiagonal = new Float32Array(tail);
  for (let row = 0; row < tail; row++) {
    const inverse = rowOf(system, size - tail + row).subarray(size - tail);
    for (let column = 0; column <= row; column++) inverseDiagonal[column] += inverse[column] * inverse[column];
  }
  return { solution: backSubstitute(factor, windowOf(system, [size, system.rows], [0, size])), inverseDiagonal };
}
