// Drops a block's diagonal, which is mostly sampling noise, and its row and column means, which all shapes share and
// which make bland shapes everyone's neighbour. What is left is scaled to one length.
import { sumOfLanes } from '../lanes';
import { array, mark, release, View, zeros } from '../memory';

function fourCodes(codes: View<i8>): v128 {
  const narrow = i16x8.extend_low_i8x16_s(v128.load32_zero(changetype<usize>(codes)));
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(narrow));
}

/** Zeroes the lanes, from `column` on, that are on or past the diagonal of `row`. */
function belowDiagonal(values: v128, row: i32, column: i32): v128 {
  return v128.and(values, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(row - column)));
}

function toCodes(values: View<f32>, scale: v128): v128 {
  // Adding 1.5 · 2²³ rounds to a whole number, and leaves it in the low bits.
  const shift = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(f32x4.mul(values.vector(0), scale), shift), shift);
}

/** In place, on the lower triangle of a symmetric matrix of `size` rows. */
export function sharpenBlock(block: View<i8>, size: i32, length: f32): void {
  const start = mark();
  const count = (size * (size + 1)) / 2;
  const sums = zeros<f32>(size + 4);
  let total: f32 = 0;
  for (let row = 0, at = 0; row < size; at += ++row) {
    let along = f32x4.splat(0);
    for (let column = 0; column < row; column += 4) {
      const values = belowDiagonal(fourCodes(block.from(at + column)), row, column);
      along = f32x4.add(along, values);
      sums.setVector(column, f32x4.add(sums.vector(column), values));
    }
    sums[row] += sumOfLanes(along);
    total += 2 * sumOfLanes(along);
  }

  const centred = array<f32>(count + 8);
  const share = f32x4.splat(1 / f32(size));
  let squares = f32x4.splat(0);
  for (let row = 0, at = 0; row < size; at += ++row) {
    const own = f32x4.splat(sums[row] - total / f32(size));
    for (let column = 0; column <= row; column += 4) {
      const means = f32x4.mul(f32x4.add(sums.vector(column), own), share);
      const values = belowDiagonal(f32x4.sub(fourCodes(block.from(at + column)), means), row, column);
      centred.setVector(at + column, values);
      squares = f32x4.add(squares, f32x4.mul(values, values));
    }
  }

  const scale = f32x4.splat(length / sqrt(max(sumOfLanes(squares), 1e-6)));
  const codes = array<i8>(count + 16);
  for (let at = 0; at < count; at += 8) {
    const eight = i16x8.narrow_i32x4_s(toCodes(centred.from(at), scale), toCodes(centred.from(at + 4), scale));
    codes.setVector(at, i8x16.narrow_i16x8_s(eight, eight));
  }
  memory.copy(changetype<usize>(block), changetype<usize>(codes), count);
  release(start);
}
