import { array, View, zeros } from '../memory';
import { cornerAt, cross, norm, scaled } from './triangle';

// The R2 low-discrepancy sequence (Roberts 2018), which spreads successive points evenly inside a large face.
const STEP_U = 0.7548776662466927;
const STEP_V = 0.5698402909980532;
const GOLDEN_STEP = 0.6180339887498949;
const GRID_BITS = 5;
const CELL_COUNT = 1 << (3 * GRID_BITS);

/**
 * One point in each of `count` equal slices of the area, with its face's normal, in face order: six arrays of
 * `count`, as x, y, z, nx, ny, nz. `phase` holds three numbers in [0, 1) that stand in for a seed.
 */
export function sampleSurface(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  totalArea: f64,
  count: i32,
  phase: View<f64>,
): View<f32> {
  const points = array<f32>(6 * count);
  const slice = (2 * totalArea) / count;
  let covered: f64 = 0;
  let point = 0;
  let nextAt = placeOf(0, phase[2]) * slice;
  for (let face = 0; face < faceCount; face++) {
    const a = cornerAt(positions, indices, 3 * face);
    const u = f32x4.sub(cornerAt(positions, indices, 3 * face + 1), a);
    const v = f32x4.sub(cornerAt(positions, indices, 3 * face + 2), a);
    const normal = cross(u, v);
    const doubleArea = norm(normal);
    covered = face === faceCount - 1 ? Infinity : covered + doubleArea;
    for (; point < count && nextAt < covered; nextAt = placeOf(++point, phase[2]) * slice) {
      const s = f32(fraction(phase[0] + point * STEP_U));
      const t = f32(fraction(phase[1] + point * STEP_V));
      // A point in the parallelogram's other half is folded back.
      const outside = f32(s + t > 1);
      const position = f32x4.add(a, f32x4.add(scaled(u, abs(outside - s)), scaled(v, abs(outside - t))));
      storeApart(points.from(point), count, position);
      storeApart(points.from(3 * count + point), count, scaled(normal, f32(1) / doubleArea));
    }
  }
  return points;
}

function fraction(value: f64): f64 {
  return value - floor(value);
}

/** In slices. The golden ratio moves each point about its own, so that a regular mesh cannot beat against them. */
export function placeOf(point: i32, phase: f64): f64 {
  return point + fraction(phase + point * GOLDEN_STEP);
}

export function storeApart(target: View<f32>, stride: i32, vector: v128): void {
  target[0] = f32x4.extract_lane(vector, 0);
  target[stride] = f32x4.extract_lane(vector, 1);
  target[2 * stride] = f32x4.extract_lane(vector, 2);
}

/** Four coordinates' grid cells, with two zero bits after each of their five bits. */
function interleavedCells(coordinates: v128, halfWidth: f32): v128 {
  const half = f32x4.splat(f32(1 << (GRID_BITS - 1)));
  const places = f32x4.mul(f32x4.add(f32x4.div(coordinates, f32x4.splat(halfWidth)), f32x4.splat(1)), half);
  let bits = i32x4.max_s(
    i32x4.splat(0),
    i32x4.min_s(i32x4.splat((1 << GRID_BITS) - 1), i32x4.trunc_sat_f32x4_s(places)),
  );
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 8)), i32x4.splat(0x100f));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 4)), i32x4.splat(0x10c3));
  return v128.and(v128.or(bits, i32x4.shl(bits, 2)), i32x4.splat(0x1249));
}

/**
 * Reorders a power of two of points, up to 32,768, so that every leading part covers the surface evenly: sorted along a Morton
 * curve through the cube ±`halfWidth`, then read in bit-reversed order.
 */
export function spreadPoints(points: View<f32>, count: i32, halfWidth: f32): View<f32> {
  const result = array<f32>(6 * count);
  const cells = array<i32>(count);
  const starts = zeros<u16>(CELL_COUNT + 1);
  for (let point = 0; point < count; point += 4) {
    let four = i32x4.splat(0);
    for (let axis = 0; axis < 3; axis++)
      four = v128.or(four, i32x4.shl(interleavedCells(points.vector(axis * count + point), halfWidth), axis));
    cells.setVector(point, four);
  }
  for (let point = 0; point < count; point++) starts[cells[point] + 1] += 1;
  // Four counts at a time: the product adds each to those after it.
  const quads = changetype<View<u64>>(starts);
  for (let quad = 0, total: u64 = 0; quad < CELL_COUNT / 4; quad++) {
    const sums = quads[quad] * 0x0001000100010001;
    quads[quad] = sums + total * 0x0001000100010001;
    total += sums >> 48;
  }

  const sources = array<i32>(count);
  const reversed = zeros<i32>(count);
  for (let rank = 1; rank < count; rank++) reversed[rank] = (reversed[rank >> 1] >> 1) | ((rank & 1) * (count >> 1));
  for (let step = 0; step < count; step++) {
    // An odd stride visits every point, and keeps the order of the faces from deciding the order inside a cell.
    const point = (step * 0x9e3779b1) & (count - 1);
    const target = reversed[starts[cells[point]]];
    starts[cells[point]] += 1;
    sources[target] = point;
  }
  for (let axis = 0; axis < 6; axis++) {
    const from = points.from(axis * count);
    const to = result.from(axis * count);
    for (let point = 0; point < count; point++) to[point] = from[sources[point]];
  }
  return result;
}
