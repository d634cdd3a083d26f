// Normals from the plane that fits each point's neighbours (Hoppe et al. 1992). Where no plane fits them all, as beside
// an edge or on a thin wall, the plane through the point that holds the most of them is fitted instead.
import { dot, largestLane, splatAt, sumOfLanes } from '../lanes';
import { array, View } from '../memory';
import { storeApart } from '../mesh/sample';
import { cross, dot3, scaled, unit } from '../mesh/triangle';
import { NEIGHBOURS } from './neighbours';

/** A point's offsets to its neighbours are three arrays: x, y and z. */
export const OFFSETS = 3 * NEIGHBOURS;
export const Y = NEIGHBOURS;
export const Z = 2 * NEIGHBOURS;
const TINY: f32 = 1e-20;
/** Each squaring doubles how far the least axis stands out from the next. */
const SQUARINGS = 3;
/** The farthest neighbour's weight is the square of what this leaves of 1. */
const FALL: f32 = 0.8;
/** A plane from which the neighbours stray by less than this share of the tolerance needs no second fit. */
const FLAT: f32 = 0.5;
/** A point with the first support keeps its plane, and a plane with the second spreads no further. */
const FIRM_SUPPORT: f32 = 8;
const SPENT_SUPPORT: f32 = 3;

const WEIGHTS = changetype<View<f32>>(memory.data(4 * NEIGHBOURS, 16));
/** The last fit's variance across its plane, and the ratio of its two variances along it. */
const SPREADS = changetype<View<f32>>(memory.data(8, 4));

/**
 * Each point's offsets to its neighbours, as shares of the distance to the farthest, which goes into `radii`.
 */
export function neighbourOffsets(positions: View<f32>, count: i32, neighbours: View<i32>, radii: View<f32>): View<f32> {
  const offsets = array<f32>(OFFSETS * count);
  for (let point = 0; point < count; point++) {
    const own = positions.vector(3 * point);
    const near = neighbours.from(NEIGHBOURS * point);
    const farthest = f32x4.sub(positions.vector(3 * near[NEIGHBOURS - 1]), own);
    radii[point] = sqrt(dot3(farthest, farthest) + TINY);
    const scale = f32x4.splat(1 / radii[point]);
    for (let k = 0; k < NEIGHBOURS; k += 4) {
      const a = f32x4.sub(positions.vector(3 * near[k]), own);
      const b = f32x4.sub(positions.vector(3 * near[k + 1]), own);
      const c = f32x4.sub(positions.vector(3 * near[k + 2]), own);
      const d = f32x4.sub(positions.vector(3 * near[k + 3]), own);
      const front = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
      const back = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
      const z = v128.shuffle<i32>(v128.shuffle<i32>(a, b, 2, 6, 3, 7), v128.shuffle<i32>(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
      const target = offsets.from(OFFSETS * point + k);
      target.setVector(0, f32x4.mul(v128.shuffle<i32>(front, back, 0, 1, 4, 5), scale));
      target.setVector(Y, f32x4.mul(v128.shuffle<i32>(front, back, 2, 3, 6, 7), scale));
      target.setVector(Z, f32x4.mul(z, scale));
    }
  }
  return offsets;
}

/** The sum of each of four vectors' lanes. */
function sumsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = f32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return f32x4.add(v128.shuffle<i32>(ab, cd, 0, 1, 4, 5), v128.shuffle<i32>(ab, cd, 2, 3, 6, 7));
}

/** The product of a symmetric matrix, given by its rows, and a vector. */
function times(a: v128, b: v128, c: v128, vector: v128): v128 {
  const x = v128.shuffle<i32>(vector, vector, 0, 0, 0, 0);
  const y = v128.shuffle<i32>(vector, vector, 1, 1, 1, 1);
  return dot(a, b, c, x, y, v128.shuffle<i32>(vector, vector, 2, 2, 2, 2));
}

function traceOf(a: v128, b: v128, c: v128): f32 {
  return f32x4.extract_lane(a, 0) + f32x4.extract_lane(b, 1) + f32x4.extract_lane(c, 2);
}

/** The axis of least variance is the one that the adjugate stretches most, so its powers lead to it. */
function leastAxis(rowX: v128, rowY: v128, rowZ: v128): v128 {
  let a = cross(rowY, rowZ);
  let b = cross(rowZ, rowX);
  let c = cross(rowX, rowY);
  const minors = traceOf(a, b, c);
  for (let k = 0; k < SQUARINGS; k++) {
    const scale = f32(1) / (traceOf(a, b, c) + TINY);
    const x = scaled(a, scale);
    const y = scaled(b, scale);
    const z = scaled(c, scale);
    a = times(x, y, z, x);
    b = times(x, y, z, y);
    c = times(x, y, z, z);
  }
  const xx = f32x4.extract_lane(a, 0);
  const yy = f32x4.extract_lane(b, 1);
  const zz = f32x4.extract_lane(c, 2);
  const axis = unit(xx > yy && xx > zz ? a : yy > zz ? b : c);
  const trace = traceOf(rowX, rowY, rowZ);
  SPREADS[0] = max(f32(0), dot3(axis, times(rowX, rowY, rowZ, axis)));
  SPREADS[1] = minors / (trace * trace + TINY);
  return axis;
}

/** Keeps the normal of points on one line, or at one place, finite. */
const LEAST_VARIANCE: f32 = 1e-6;

/** The normal of the plane that fits the offsets under `WEIGHTS`. */
function weightedNormal(offsets: View<f32>): v128 {
  let sums = f32x4.splat(0);
  let squares = sums;
  let products = sums;
  for (let k = 0; k < NEIGHBOURS; k += 4) {
    const weights = WEIGHTS.vector(k);
    const x = offsets.vector(k);
    const y = offsets.vector(Y + k);
    const z = offsets.vector(Z + k);
    const wx = f32x4.mul(weights, x);
    const wy = f32x4.mul(weights, y);
    const wz = f32x4.mul(weights, z);
    sums = f32x4.add(sums, sumsOf(wx, wy, wz, weights));
    squares = f32x4.add(squares, sumsOf(f32x4.mul(wx, x), f32x4.mul(wy, y), f32x4.mul(wz, z), weights));
    products = f32x4.add(products, sumsOf(f32x4.mul(wx, y), f32x4.mul(wy, z), f32x4.mul(wz, x), weights));
  }
  const share = f32(1) / f32x4.extract_lane(sums, 3);
  const mean = scaled(sums, share);
  const own = f32x4.add(f32x4.sub(scaled(squares, share), f32x4.mul(mean, mean)), f32x4.splat(LEAST_VARIANCE));
  const mixed = f32x4.sub(scaled(products, share), f32x4.mul(mean, v128.shuffle<i32>(mean, mean, 1, 2, 0, 3)));
  return leastAxis(
    v128.shuffle<i32>(own, mixed, 0, 4, 6, 0),
    v128.shuffle<i32>(own, mixed, 4, 1, 5, 1),
    v128.shuffle<i32>(own, mixed, 6, 5, 2, 2),
  );
}

function nearness(offsets: View<f32>, k: i32): v128 {
  const x = offsets.vector(k);
  const y = offsets.vector(Y + k);
  const z = offsets.vector(Z + k);
  const fall = f32x4.sub(f32x4.splat(1), scaled(dot(x, y, z, x, y, z), FALL));
  return f32x4.mul(fall, fall);
}

/** Four neighbours' heights over the plane through the point that has this normal. */
export function heightsOver(offsets: View<f32>, k: i32, normal: v128): v128 {
  return times(offsets.vector(k), offsets.vector(Y + k), offsets.vector(Z + k), normal);
}

/**
 * Writes each point's normal. Gives two arrays of `count`: how far its neighbours stray from their plane, as a share
 * of its radius, and how broadly they lie on it, from 0 on a line to 1/4 on a disc.
 */
export function fitPlanes(offsets: View<f32>, count: i32, normals: View<f32>): View<f32> {
  const fits = array<f32>(2 * count);
  for (let point = 0; point < count; point++) {
    const own = offsets.from(OFFSETS * point);
    for (let k = 0; k < NEIGHBOURS; k += 4) WEIGHTS.setVector(k, nearness(own, k));
    normals.setVector(3 * point, weightedNormal(own));
    fits[point] = sqrt(SPREADS[0]);
    fits[count + point] = SPREADS[1];
  }
  return fits;
}

/** Each four trial planes pass through the point, the four neighbours from one of these, and the four from the next. */
const TRIALS = changetype<View<u8>>(memory.data<u8>([1, 2, 1, 3, 1, 5, 1, 6, 1, 8, 2, 9, 5, 7, 4, 12]));
const TRIAL_COUNT = 8;
/** Three points that span less than this are on a line. */
const LEAST_SPAN: f32 = 1e-4;

/** Of the trial planes, the one that most neighbours lie within `tolerance` of. */
function bestTrial(offsets: View<f32>, tolerance: f32): v128 {
  const limit = f32x4.splat(tolerance * tolerance);
  let bestSupport = f32x4.splat(-1);
  let bestX = f32x4.splat(0);
  let bestY = bestX;
  let bestZ = bestX;
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    const a = offsets.from(TRIALS[2 * trial]);
    const b = offsets.from(TRIALS[2 * trial + 1]);
    let x = f32x4.sub(f32x4.mul(a.vector(Y), b.vector(Z)), f32x4.mul(a.vector(Z), b.vector(Y)));
    let y = f32x4.sub(f32x4.mul(a.vector(Z), b.vector(0)), f32x4.mul(a.vector(0), b.vector(Z)));
    let z = f32x4.sub(f32x4.mul(a.vector(0), b.vector(Y)), f32x4.mul(a.vector(Y), b.vector(0)));
    const span = dot(x, y, z, x, y, z);
    const scale = f32x4.div(f32x4.splat(1), f32x4.sqrt(f32x4.add(span, f32x4.splat(TINY))));
    x = f32x4.mul(x, scale);
    y = f32x4.mul(y, scale);
    z = f32x4.mul(z, scale);
    let support = f32x4.splat(0);
    for (let k = 1; k < NEIGHBOURS; k++) {
      const height = dot(x, y, z, splatAt(offsets, k), splatAt(offsets, Y + k), splatAt(offsets, Z + k));
      support = f32x4.add(support, f32x4.pmax(f32x4.splat(0), f32x4.sub(limit, f32x4.mul(height, height))));
    }
    const isBetter = v128.and(f32x4.gt(support, bestSupport), f32x4.gt(span, f32x4.splat(LEAST_SPAN)));
    bestSupport = v128.bitselect(support, bestSupport, isBetter);
    bestX = v128.bitselect(x, bestX, isBetter);
    bestY = v128.bitselect(y, bestY, isBetter);
    bestZ = v128.bitselect(z, bestZ, isBetter);
  }
  const lane = ctz(i32x4.bitmask(f32x4.eq(bestSupport, f32x4.splat(largestLane(bestSupport)))));
  const chosen = i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane));
  return sumsOf(v128.and(bestX, chosen), v128.and(bestY, chosen), v128.and(bestZ, chosen), f32x4.splat(0));
}

/**
 * Fits every `step`-th point that has no support yet to the plane that holds most of its neighbours within `tolerance`,
 * as a share of its radius. About how many it holds is the point's support, if that reaches `leastSupport`.
 */
export function sharpenNormals(
  offsets: View<f32>,
  count: i32,
  step: i32,
  strays: View<f32>,
  tolerance: f32,
  leastSupport: f32,
  normals: View<f32>,
  supports: View<f32>,
): void {
  for (let point = 0; point < count; point += step) {
    if (supports[point] === 0 && strays[point] < FLAT * tolerance) supports[point] = f32(NEIGHBOURS);
    if (supports[point] > 0) continue;
    const own = offsets.from(OFFSETS * point);
    const trial = bestTrial(own, tolerance);
    if (dot3(trial, trial) === 0) continue;
    let support = f32x4.splat(0);
    for (let k = 0; k < NEIGHBOURS; k += 4) {
      const heights = scaled(heightsOver(own, k, trial), 1 / tolerance);
      const weights = f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.splat(1), f32x4.mul(heights, heights)));
      WEIGHTS.setVector(k, weights);
      support = f32x4.add(support, weights);
    }
    if (sumOfLanes(support) < leastSupport) continue;
    supports[point] = sumOfLanes(support);
    storeApart(normals.from(3 * point), 1, weightedNormal(own));
  }
}

/** A point that lies on the plane of a neighbour with more support takes that plane, and a little less support. */
export function spreadPlanes(
  offsets: View<f32>,
  count: i32,
  neighbours: View<i32>,
  tolerance: f32,
  normals: View<f32>,
  supports: View<f32>,
): void {
  for (let point = 0; point < count; point++) {
    const own = offsets.from(OFFSETS * point);
    for (let k = 1; k < NEIGHBOURS && supports[point] < FIRM_SUPPORT; k++) {
      const other = neighbours[NEIGHBOURS * point + k];
      const normal = normals.vector(3 * other);
      const support = supports[other] - 1;
      if (
        support <= max(supports[point], SPENT_SUPPORT) ||
        abs(dot3(normal, f32x4(own[k], own[Y + k], own[Z + k], 0))) > tolerance
      )
        continue;
      supports[point] = support;
      storeApart(normals.from(3 * point), 1, normal);
    }
  }
}
