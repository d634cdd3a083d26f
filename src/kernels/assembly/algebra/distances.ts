import { splatAt } from '../lanes';
import { array, mark, release, View } from '../memory';
import { multiplyRows } from './multiply';

/** Widens `length` codes of each row to 16 bits, padded with zeros to `depth`, and stores each row's squared norm. */
function widen(codes: View<i8>, rows: i32, stride: i32, length: i32, depth: i32, norms: View<f32>): View<i16> {
  const wide = array<i16>(rows * depth);
  for (let row = 0; row < rows; row++) {
    const source = codes.from(row * stride);
    const target = wide.from(row * depth);
    for (let k = 0; k < depth; k += 8) target.setVector(k, v128.load8x8_s(changetype<usize>(source.from(k))));
    for (let k = length; k < depth; k++) target[k] = 0;
    let squares = i32x4.splat(0);
    for (let k = 0; k < depth; k += 8)
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(target.vector(k), target.vector(k)));
    norms[row] = f32(
      i32x4.extract_lane(squares, 0) +
        i32x4.extract_lane(squares, 1) +
        i32x4.extract_lane(squares, 2) +
        i32x4.extract_lane(squares, 3),
    );
  }
  return wide;
}

/** Squared distances between `length` codes of each row of `a` and of `b`. Both row counts are multiples of four. */
export function squaredDistances(
  a: View<i8>,
  rows: i32,
  b: View<i8>,
  columns: i32,
  stride: i32,
  length: i32,
): View<f32> {
  const result = array<f32>(rows * columns);
  const start = mark();
  const depth = (length + 7) & ~7;
  const rowNorms = array<f32>(rows);
  const columnNorms = array<f32>(columns);
  const wideA = widen(a, rows, stride, length, depth, rowNorms);
  const wideB = widen(b, columns, stride, length, depth, columnNorms);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column += 4) {
      result.setVector(row * columns + column, f32x4.add(f32x4.splat(rowNorms[row]), columnNorms.vector(column)));
    }
  }
  multiplyRows<i16>(wideA, rows, wideB, columns, depth, result, -2, false);
  release(start);
  return result;
}

/** Adds `factor` times the dot products of `length` codes of each row of `a` and of `b` to `result`. */
export function addCodeProducts(
  a: View<i8>,
  rows: i32,
  b: View<i8>,
  columns: i32,
  stride: i32,
  length: i32,
  factor: f32,
  result: View<f32>,
): void {
  const start = mark();
  const depth = (length + 7) & ~7;
  const norms = array<f32>(max(rows, columns));
  const wideA = widen(a, rows, stride, length, depth, norms);
  multiplyRows<i16>(
    wideA,
    rows,
    widen(b, columns, stride, length, depth, norms),
    columns,
    depth,
    result,
    factor,
    false,
  );
  release(start);
}

/** Below 2 to this power a similarity is held still, since products of subnormal floats are slow. */
const LEAST_EXPONENT: f32 = -24;

function hornerStep(total: v128, x: v128, coefficient: f64): v128 {
  return f32x4.add(f32x4.mul(total, x), f32x4.splat(f32(coefficient)));
}

/** exp(−x) for x ≥ 0, as a power of two times a Taylor series; good to float32's precision. */
export function negativeExp(x: v128): v128 {
  const exponent = f32x4.pmax(f32x4.mul(x, f32x4.splat(-Mathf.LOG2E)), f32x4.splat(LEAST_EXPONENT));
  const whole = f32x4.nearest(exponent);
  const rest = f32x4.mul(f32x4.sub(exponent, whole), f32x4.splat(Mathf.LN2));
  let series = hornerStep(f32x4.splat(1.0 / 720), rest, 1.0 / 120);
  series = hornerStep(hornerStep(series, rest, 1.0 / 24), rest, 1.0 / 6);
  series = hornerStep(hornerStep(hornerStep(series, rest, 0.5), rest, 1), rest, 1);
  return i32x4.add(series, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

/** Writes exp(−Σ scale · distance) for entries `from`..`to` of `count` arrays of distances, four at a time. */
export function fillGaussian(
  distances: View<usize>,
  scales: View<f32>,
  count: i32,
  from: i32,
  to: i32,
  result: View<f32>,
): void {
  for (let k = from; k < to; k += 4) {
    let total = f32x4.splat(0);
    for (let block = 0; block < count; block++)
      total = f32x4.add(total, f32x4.mul(changetype<View<f32>>(distances[block]).vector(k), splatAt(scales, block)));
    result.setVector(k, negativeExp(total));
  }
}

export function gaussian(distances: View<usize>, scales: View<f32>, count: i32, length: i32): View<f32> {
  const result = array<f32>(length);
  fillGaussian(distances, scales, count, 0, length, result);
  return result;
}
