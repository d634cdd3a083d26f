import { range, spans } from '../base/arrays.js';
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
  squaredNorm,
  takeMatrix,
  transposed,
  windowOf,
} from './matrix.js';

/** The width of a block of columns, and the rows in one job. */
const BLOCK = 256;

/** L⁻ᵀ, for the positive definite L·Lᵀ whose lower triangle is given. The matrix's inverse is L⁻ᵀ·L⁻¹. */
export function inverseFactor(matrix: Matrix): Matrix {
  const size = matrix.rows;
  return withKernels((kernels) =>
    takeMatrix(kernels, kernels.inverseCholesky(putMatrix(kernels, matrix), padded(size)), size, size),
  );
}

interface BlockJob {
  system: Matrix;
  rows: number[];
  columns: number[];
}

/** Takes the share of all earlier columns out of a block. */
export function eliminateBlock({ system, rows, columns }: BlockJob): void {
  const earlier = [0, columns[0]];
  addProduct(windowOf(system, rows, columns), windowOf(system, rows, earlier), windowOf(system, columns, earlier), -1);
}

/** Divides a block by the diagonal block above it, which holds its own inverse by now. */
export function divideBlock({ system, rows, columns }: BlockJob): void {
  const block = windowOf(system, rows, columns);
  copyInto(block, product(block, windowOf(system, columns, columns)));
}

function blockJobs(system: Matrix, firstRow: number, columns: number[]): BlockJob[] {
  return spans(system.rows - firstRow, BLOCK).map((span) => ({
    system,
    rows: span.map((row) => firstRow + row),
    columns,
  }));
}

export interface Solution {
  /** One row for each right-hand side. */
  solution: Matrix;
  /** The last `tail` entries on the diagonal of A⁻¹. */
  inverseDiagonal: number[];
}

/**
 * Solves A·x = b by a blocked Cholesky factorisation. `system` holds the lower triangle of A, and under it each b as
 * a further row; it comes from `executor.allocate` and is overwritten. The last `tail` columns form one block, whose
 * inverse factor gives the end of A⁻¹'s diagonal at no extra cost.
 */
export async function solvePositive(system: Matrix, tail: number, executor: Executor): Promise<Solution> {
  const size = system.columns;
  const blocks = [...spans(size - tail, BLOCK), [size - tail, size]];
  const inverses: Matrix[] = [];
  for (const columns of blocks) {
    if (columns[0] > 0) await executor.map(eliminateBlock, blockJobs(system, columns[0], columns));
    const diagonal = windowOf(system, columns, columns);
    const inverse = inverseFactor(diagonal);
    inverses.unshift(inverse);
    transposed(inverse, diagonal);
    await executor.map(divideBlock, blockJobs(system, columns[1], columns));
  }

  const sides = [size, system.rows];
  const solution = createMatrix(system.rows - size, size);
  for (const [place, columns] of blocks.reverse().entries()) {
    const solved = product(windowOf(system, sides, columns), inverses[place]);
    copyInto(windowOf(solution, [0, solution.rows], columns), solved);
    const earlier = [0, columns[0]];
    addProduct(windowOf(system, sides, earlier), solved, transposed(windowOf(system, columns, earlier)), -1);
  }
  return { solution, inverseDiagonal: range(tail).map((row) => squaredNorm(rowOf(inverses[0], row).subarray(row))) };
}
