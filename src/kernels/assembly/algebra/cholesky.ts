import { splatAt } from '../lanes';
import { View, zeros } from '../memory';
import { multiplyTile } from './multiply';

/** Rounding must not take a pivot to zero, even for copies of one mesh. */
const LEAST_PIVOT: f32 = 1e-6;
/** The rows that are finished together. They stay in the cache while the factor above them passes by. */
const BAND = 32;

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

/** Factorises a 4 × 4 block on the diagonal, and writes its L⁻ᵀ to the zeroed `inverse`. */
function invertBlock(block: View<f32>, inverse: View<f32>, size: i32): void {
  for (let column = 0; column < 4; column++) {
    const own = block.from(column * size);
    for (let row = column; row < 4; row++) {
      let value = block[row * size + column];
      for (let k = 0; k < column; k++) value -= block[row * size + k] * own[k];
      block[row * size + column] = row === column ? sqrt(max(value, LEAST_PIVOT)) : value / own[column];
    }
    for (let row = 0; row <= column; row++) {
      let value = f32(row === column);
      for (let k = row; k < column; k++) value -= inverse[row * size + k] * own[k];
      inverse[row * size + column] = value / own[column];
    }
  }
}

/** Finishes four entries of a row of X in X·Lᵀ = B, given the L⁻ᵀ of L's diagonal block. */
function substitute(row: View<f32>, inverse: View<f32>, size: i32): void {
  const first = f32x4.add(
    f32x4.mul(splatAt(row, 0), inverse.vector(0)),
    f32x4.mul(splatAt(row, 1), inverse.vector(size)),
  );
  const last = f32x4.add(
    f32x4.mul(splatAt(row, 2), inverse.vector(2 * size)),
    f32x4.mul(splatAt(row, 3), inverse.vector(3 * size)),
  );
  row.setVector(0, f32x4.add(first, last));
}

/**
 * For a positive definite matrix L·Lᵀ, of which only the lower triangle is read, returns the upper triangular L⁻ᵀ.
 * `size` is a multiple of four, and the matrix is overwritten.
 */
export function inverseCholesky(matrix: View<f32>, size: i32): View<f32> {
  const inverse = zeros<f32>(size * size);
  for (let top = 0; top < size; top += BAND) {
    const bottom = min(size, top + BAND);
    for (let column = 0; column < bottom; column += 4) {
      const corner = column * size + column;
      for (let row = max(top, column); row < bottom; row += 2)
        eliminate(matrix.from(row * size), matrix, size, 0, column);
      if (column >= top) invertBlock(matrix.from(corner), inverse.from(corner), size);
      for (let row = max(top, column + 4); row < bottom; row++)
        substitute(matrix.from(row * size + column), inverse.from(corner), size);
    }
  }
  // The same two steps turn the rows of the identity into those of the inverse.
  for (let top = 0; top < size; top += BAND) {
    for (let column = top + 4; column < size; column += 4) {
      const bottom = min(column, top + BAND);
      for (let row = top; row < bottom; row += 2) eliminate(inverse.from(row * size), matrix, size, row & ~3, column);
      for (let row = top; row < bottom; row++)
        substitute(inverse.from(row * size + column), inverse.from(column * size + column), size);
    }
  }
  return inverse;
}
