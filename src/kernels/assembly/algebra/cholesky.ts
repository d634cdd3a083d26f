import { View, zeros } from '../memory';
import { multiplyTile } from './multiply';

/** Rounding must not take a pivot to zero, even for copies of one mesh. */
const LEAST_PIVOT: f32 = 1e-6;

/** Finishes four entries of a row of X in X·Lᵀ = B, given L's 4 × 4 diagonal block. */
function substitute(row: View<f32>, block: View<f32>, stride: i32, count: i32): void {
  for (let column = 0; column < count; column++) {
    let value = row[column];
    for (let k = 0; k < column; k++) value -= row[k] * block[column * stride + k];
    row[column] = value / block[column * stride + column];
  }
}

/** Takes the share of columns `from`..`column` out of the next four columns, in two rows. */
function eliminate(rows: View<f32>, factor: View<f32>, size: i32, from: i32, column: i32): void {
  multiplyTile<f32>(
    rows.from(from),
    factor.from(column * size + from),
    size,
    column - from,
    rows.from(column),
    size,
    -1,
  );
}

/**
 * For a positive definite matrix L·Lᵀ, of which only the lower triangle is read, returns the upper triangular L⁻ᵀ.
 * `size` is a multiple of four, and the matrix is overwritten.
 */
export function inverseCholesky(matrix: View<f32>, size: i32): View<f32> {
  const inverse = zeros<f32>(size * size);
  for (let column = 0; column < size; column += 4) {
    const block = matrix.from(column * size + column);
    for (let row = column; row < size; row += 2) eliminate(matrix.from(row * size), matrix, size, 0, column);
    for (let k = 0; k < 4; k++) {
      const row = block.from(k * size);
      substitute(row, block, size, k);
      let pivot = row[k];
      for (let before = 0; before < k; before++) pivot -= row[before] * row[before];
      row[k] = sqrt(max(pivot, LEAST_PIVOT));
      inverse[(column + k) * size + column + k] = 1;
    }
    for (let row = column + 4; row < size; row++) substitute(matrix.from(row * size + column), block, size, 4);

    // The same two steps turn the rows of the identity into those of the inverse.
    for (let row = 0; row < column; row += 2) eliminate(inverse.from(row * size), matrix, size, row & ~3, column);
    for (let row = 0; row < column + 4; row++) substitute(inverse.from(row * size + column), block, size, 4);
  }
  return inverse;
}
