// The joint histogram of distance and |cosine| over pairs of points. The points are in random order and each is paired
// with those just after it, so loads are contiguous and no random number is drawn for a pair.

import { dot, largestLane, splatAt } from '../lanes';
import { array, View, zeros } from '../memory';
import { tally } from './binning';

/** Cosines this close count as equal. If all are, the surface is flat, and every pair goes in the last bin. */
const FLAT: f32 = 1e-4;
/** Added to a small whole float, it leaves the number in the low bits. */
const TO_INTEGER: f32 = 8388608;

/** Six arrays of `stride`: the points in the given order, and then again from the first as far as there is room. */
function arranged(points: View<f32>, count: i32, order: View<i32>, stride: i32): View<f32> {
  const result = array<f32>(6 * stride);
  for (let axis = 0; axis < 6; axis++) {
    const target = result.from(axis * stride);
    for (let k = 0; k < count; k++) target[k] = points[axis * count + order[k]];
    for (let k = count; k < stride; k++) target[k] = target[k - count];
  }
  return result;
}

function squaredGaps(partners: View<f32>, stride: i32, x: v128, y: v128, z: v128): v128 {
  const dx = f32x4.sub(partners.vector(0), x);
  const dy = f32x4.sub(partners.vector(stride), y);
  const dz = f32x4.sub(partners.vector(2 * stride), z);
  return dot(dx, dy, dz, dx, dy, dz);
}

function cosines(normals: View<f32>, stride: i32, x: v128, y: v128, z: v128): v128 {
  return f32x4.abs(dot(normals.vector(0), normals.vector(stride), normals.vector(2 * stride), x, y, z));
}

/** The least and greatest squared distance, or |cosine|, over the pairs. `values` is the positions or the normals. */
function findRange(
  values: View<f32>,
  isCosine: bool,
  stride: i32,
  count: i32,
  partners: i32,
  extra: i32,
  range: View<f32>,
): void {
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(0);
  for (let point = 0; point < count; point++) {
    const x = splatAt(values, point);
    const y = splatAt(values, stride + point);
    const z = splatAt(values, 2 * stride + point);
    const last = point + partners + i32(point < extra) - 3;
    for (let k = point + 1; k < last + 4; k += 4) {
      // The last four overlap those before, so that no pair outside the sample counts.
      const four = values.from(min(k, last));
      const found = isCosine ? cosines(four, stride, x, y, z) : squaredGaps(four, stride, x, y, z);
      least = f32x4.pmin(least, found);
      most = f32x4.pmax(most, found);
    }
    // Most shapes show both ends of the cosine's range within a few hundred points.
    if (
      isCosine &&
      v128.any_true(f32x4.lt(least, f32x4.splat(FLAT))) &&
      v128.any_true(f32x4.gt(most, f32x4.splat(1 - FLAT)))
    ) {
      least = f32x4.splat(0);
      most = f32x4.splat(1);
      break;
    }
  }
  range[0] = -largestLane(f32x4.neg(least));
  range[1] = largestLane(most);
}

/** Whole numbers as floats. */
function binOf(values: v128, low: v128, scale: v128, last: v128): v128 {
  return f32x4.pmin(f32x4.floor(f32x4.mul(f32x4.sub(values, low), scale)), last);
}

/** Writes the distance bin of each of a point's partners. `axis` holds the least value, the scale and the last bin. */
function binDistances(point: View<f32>, stride: i32, partners: i32, axis: View<f32>, bins: View<i32>): void {
  const x = splatAt(point, 0);
  const y = splatAt(point, stride);
  const z = splatAt(point, 2 * stride);
  const low = splatAt(axis, 0);
  const scale = splatAt(axis, 1);
  const last = splatAt(axis, 2);
  for (let k = 0; k < partners; k += 4)
    bins.setVector(k, binOf(f32x4.sqrt(squaredGaps(point.from(1 + k), stride, x, y, z)), low, scale, last));
}

/** Turns each distance bin into the bin of the joint histogram. */
function binCosines(normal: View<f32>, stride: i32, partners: i32, axis: View<f32>, bins: View<i32>): void {
  const x = splatAt(normal, 0);
  const y = splatAt(normal, stride);
  const z = splatAt(normal, 2 * stride);
  const low = splatAt(axis, 0);
  const scale = splatAt(axis, 1);
  const last = splatAt(axis, 2);
  const width = splatAt(axis, 3);
  const toInteger = splatAt(axis, 4);
  for (let k = 0; k < partners; k += 4) {
    const column = binOf(cosines(normal.from(1 + k), stride, x, y, z), low, scale, last);
    const joint = f32x4.add(f32x4.mul(bins.vector(k), width), column);
    bins.setVector(k, i32x4.sub(f32x4.add(joint, toInteger), toInteger));
  }
}

function axisOf(low: f32, span: f32, bins: i32): View<f32> {
  const axis = array<f32>(5);
  axis[0] = low;
  axis[1] = f32(bins) / span;
  axis[2] = f32(bins - 1);
  axis[3] = f32(bins);
  axis[4] = TO_INTEGER;
  return axis;
}

/**
 * Counts of `pairs` pairs, a row for each distance bin, with both axes spanning the samples' least to greatest.
 * Each point needs at least four partners, and no pair may come twice: 4 · count ≤ pairs ≤ count · (count − 1) / 2.
 */
export function pairHistogram(
  sampled: View<f32>,
  count: i32,
  order: View<i32>,
  pairs: i32,
  distanceBins: i32,
  angleBins: i32,
): View<i32> {
  const partners = pairs / count;
  const extra = pairs % count;
  const stride = count + partners + 8;
  const points = arranged(sampled, count, order, stride);
  const normals = points.from(3 * stride);
  const range = array<f32>(4);
  findRange(points, false, stride, count, partners, extra, range);
  findRange(normals, true, stride, count, partners, extra, range.from(2));
  const nearest = sqrt(range[0]);
  const distanceAxis = axisOf(nearest, max(sqrt(range[1]) - nearest, f32(1e-20)), distanceBins);
  const leastCosine = range[3] - range[2] < FLAT ? f32(0) : range[2];
  const cosineAxis = axisOf(leastCosine, range[3] - leastCosine, angleBins);

  const counts = zeros<i32>(distanceBins * angleBins);
  const bins = array<i32>(partners + 8);
  for (let point = 0; point < count; point++) {
    const own = partners + i32(point < extra);
    // One loop for both would not fit the registers.
    binDistances(points.from(point), stride, own, distanceAxis, bins);
    binCosines(normals.from(point), stride, own, cosineAxis, bins);
    tally(bins, own & ~3, counts);
    for (let k = own & ~3; k < own; k++) counts[bins[k]] += 1;
  }
  return counts;
}
