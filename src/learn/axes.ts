// Principal axes by subspace iteration (Halko, Martinsson and Tropp 2011), which needs no eigendecomposition.
import { mean, range } from '../base/arrays.js';
import { seededRandom } from '../base/random.js';
import { inverseFactor } from './cholesky.js';
import { createMatrix, type Matrix, product, transposed } from './matrix.js';

/** Keeps a sample with fewer directions than axes solvable, as a share of the rows' mean square. */
const JITTER = 1e-4;

export function meanOnDiagonal({ data, rows, stride }: Matrix): number {
  return mean(range(rows).map((row) => data[row * (stride + 1)]));
}

/** The W for which W · (covariance + ridge · I) · Wᵀ = I. It overwrites `covariance`. */
export function whitener(covariance: Matrix, ridge: number): Matrix {
  for (const row of range(covariance.rows)) covariance.data[row * (covariance.stride + 1)] += ridge;
  return transposed(inverseFactor(covariance));
}

/** Combines `rows` so that they are orthonormal under the inner product that gave `gram`, which is overwritten. */
export function orthonormalised(rows: Matrix, gram = product(rows, rows)): Matrix {
  return product(whitener(gram, JITTER * meanOnDiagonal(gram)), transposed(rows));
}

/** Orthonormal rows that about span a symmetric matrix's leading eigenvectors; more `steps` come closer. */
export function leadingRows(symmetric: Matrix, count: number, steps: number): Matrix {
  const random = seededRandom(0);
  let rows = createMatrix(count, symmetric.rows);
  for (let at = 0; at < rows.data.length; at++) rows.data[at] = random() - 0.5;
  for (let step = 0; step < steps; step++) rows = orthonormalised(product(rows, symmetric));
  return orthonormalised(rows);
}

/** The combinations of a sample's rows that are its orthonormal principal axes, from the rows' inner products. */
export function principalMix(gram: Matrix, count: number, steps: number): Matrix {
  const mix = leadingRows(gram, count, steps);
  return orthonormalised(mix, product(product(mix, gram), mix));
}
