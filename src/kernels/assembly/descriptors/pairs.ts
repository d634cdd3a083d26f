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

function binOf(values: v128, low: f32, scale: f32, bins: i32): v128 {
  const place = f32x4.floor(f32x4.mul(f32x4.sub(values, f32x4.splat(low)), f32x4.splat(scale)));
  return f32x4.pmin(place, f32x4.splat(f32(bins - 1)));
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
  const distanceScale = f32(distanceBins) / max(sqrt(range[1]) - nearest, f32(1e-20));
  const leastCosine = range[3] - range[2] < FLAT ? f32(0) : range[2];
  const cosineScale = f32(angleBins) / (range[3] - leastCosine);

  const toInteger = f32x4.splat(TO_INTEGER);
  const counts = zeros<i32>(distanceBins * angleBins);
  const bins = array<i32>(partners + 8);
  for (let point = 0; point < count; point++) {
    const own = partners + i32(point < extra);
    const x = splatAt(points, point);
    const y = splatAt(points, stride + point);
    const z = splatAt(points, 2 * stride + point);
    const nx = splatAt(normals, point);
    const ny = splatAt(normals, stride + point);
    const nz = splatAt(normals, 2 * stride + point);
    for (let k = 0; k < own; k += 4) {
      const distances = f32x4.sqrt(squaredGaps(points.from(point + 1 + k), stride, x, y, z));
      const row = binOf(distances, nearest, distanceScale, distanceBins);
      const column = binOf(
        cosines(normals.from(point + 1 + k), stride, nx, ny, nz),
        leastCosine,
        cosineScale,
        angleBins,
      );
      bins.setVector(
        k,
        i32x4.sub(f32x4.add(f32x4.add(f32x4.mul(row, f32x4.splat(f32(angleBins))), column), toInteger), toInteger),
      );
    }
    tally(bins, own & ~3, counts);
    for (let k = own & ~3; k < own; k++) counts[bins[k]] += 1;
  }
  return counts;
}
