// Products of the form A·Bᵀ. Both operands are then read along their rows, so neither needs packing.
// Every dimension is a multiple of four.
import { evenLanes, oddLanes } from '../lanes';
import { View } from '../memory';

function multiplyAdd<T>(total: v128, a: v128, b: v128): v128 {
  return isFloat<T>() ? f32x4.add(total, f32x4.mul(a, b)) : i32x4.add(total, i32x4.dot_i16x8_s(a, b));
}

function addPairs<T>(a: v128, b: v128): v128 {
  return isFloat<T>() ? f32x4.add(evenLanes(a, b), oddLanes(a, b)) : i32x4.add(evenLanes(a, b), oddLanes(a, b));
}

/** Adds `factor` times the totals of four accumulators to four neighbouring results. */
function addTotals<T>(target: View<f32>, factor: f32, a: v128, b: v128, c: v128, d: v128): void {
  const totals = addPairs<T>(addPairs<T>(a, b), addPairs<T>(c, d));
  const floats = isFloat<T>() ? totals : f32x4.convert_i32x4_s(totals);
  target.setVector(0, f32x4.add(target.vector(0), f32x4.mul(floats, f32x4.splat(factor))));
}

/**
 * Adds `factor` times two rows of `a` by four rows of `b` to a 2 × 4 tile of `c`. T is f32 or i16.
 * Eight accumulators and six operands just fit x64's sixteen registers.
 */
export function multiplyTile<T>(
  a: View<T>,
  b: View<T>,
  stride: i32,
  depth: i32,
  c: View<f32>,
  cStride: i32,
  factor: f32,
): void {
  const a1 = a.from(stride);
  const b1 = b.from(stride);
  const b2 = b1.from(stride);
  const b3 = b2.from(stride);
  let upper0 = i32x4.splat(0);
  let upper1 = upper0;
  let upper2 = upper0;
  let upper3 = upper0;
  let lower0 = upper0;
  let lower1 = upper0;
  let lower2 = upper0;
  let lower3 = upper0;
  for (let k = 0; k < depth; k += 16 / sizeof<T>()) {
    const upper = a.vector(k);
    const lower = a1.vector(k);
    let column = b.vector(k);
    upper0 = multiplyAdd<T>(upper0, upper, column);
    lower0 = multiplyAdd<T>(lower0, lower, column);
    column = b1.vector(k);
    upper1 = multiplyAdd<T>(upper1, upper, column);
    lower1 = multiplyAdd<T>(lower1, lower, column);
    column = b2.vector(k);
    upper2 = multiplyAdd<T>(upper2, upper, column);
    lower2 = multiplyAdd<T>(lower2, lower, column);
    column = b3.vector(k);
    upper3 = multiplyAdd<T>(upper3, upper, column);
    lower3 = multiplyAdd<T>(lower3, lower, column);
  }
  addTotals<T>(c, factor, upper0, upper1, upper2, upper3);
  addTotals<T>(c.from(cStride), factor, lower0, lower1, lower2, lower3);
}

/** c += factor · a · bᵀ. With `lowerOnly`, tiles wholly above the diagonal are skipped. */
export function multiplyRows<T>(
  a: View<T>,
  rows: i32,
  b: View<T>,
  columns: i32,
  depth: i32,
  c: View<f32>,
  factor: f32,
  lowerOnly: bool,
): void {
  for (let column = 0; column < columns; column += 4) {
    for (let row = lowerOnly ? column : 0; row < rows; row += 2) {
      multiplyTile<T>(
        a.from(row * depth),
        b.from(column * depth),
        depth,
        depth,
        c.from(row * columns + column),
        columns,
        factor,
      );
    }
  }
}

export function multiply(
  a: View<f32>,
  rows: i32,
  b: View<f32>,
  columns: i32,
  depth: i32,
  c: View<f32>,
  factor: f32,
): void {
  multiplyRows<f32>(a, rows, b, columns, depth, c, factor, false);
}

export function transposeFour(from: View<f32>, stride: i32, to: View<f32>, toStride: i32): void {
  const first = from.vector(0);
  const second = from.vector(stride);
  const third = from.vector(2 * stride);
  const fourth = from.vector(3 * stride);
  const upperEven = evenLanes(first, second);
  const upperOdd = oddLanes(first, second);
  const lowerEven = evenLanes(third, fourth);
  const lowerOdd = oddLanes(third, fourth);
  to.setVector(0, evenLanes(upperEven, lowerEven));
  to.setVector(toStride, evenLanes(upperOdd, lowerOdd));
  to.setVector(2 * toStride, oddLanes(upperEven, lowerEven));
  to.setVector(3 * toStride, oddLanes(upperOdd, lowerOdd));
}

/** Copies a square matrix's 4 × 4 blocks below the diagonal to those above it. */
export function mirrorLower(matrix: View<f32>, size: i32): void {
  for (let row = 4; row < size; row += 4) {
    for (let column = 0; column < row; column += 4)
      transposeFour(matrix.from(row * size + column), size, matrix.from(column * size + row), size);
  }
}

/** c += factor · a · aᵀ, for a symmetric c whose lower blocks are given: half the work, and a copy across the diagonal. */
export function multiplySymmetric(a: View<f32>, size: i32, depth: i32, c: View<f32>, factor: f32): void {
  multiplyRows<f32>(a, size, a, size, depth, c, factor, true);
  mirrorLower(c, size);
}
