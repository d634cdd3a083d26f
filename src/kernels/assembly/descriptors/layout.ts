// The fingerprint's layout block: where the surface lies in a grid set on each anchor. The grid's axes are the
// anchor's normal and the normal of a face across it, so they follow the walls of a made object, and unlike principal
// axes they are well defined on a cube or a cylinder. Each axis is scaled by the shape's spread along it.

import { dot, splatAt } from '../lanes';
import { array, View, zeros } from '../memory';
import { dotAt, featureRows, NORMAL, POINT_COUNT, storeRoots, tally, withAxis, X, Y, Z } from './binning';
import { poolFeatures } from './pool';

const ANCHORS = 192;
const PARTNERS = 1024;
const BINS = 64;
/** How many points are tried for a face across the anchor's, and the cosine below which one will do. */
const CANDIDATES = 64;
const ACROSS: f32 = 0.3;
/** Keeps the axis across a flat sheet from being stretched without end. */
const LEAST_VARIANCE: f32 = 1e-3;
/** On a flat sheet no normal gives an axis, and this much of the direction to the other point does instead. */
const DIRECTION_SHARE: f32 = 1e-3;
/** Those of the axis in hand. */
const EDGES = changetype<View<f32>>(memory.data(12));

function pointAcross(points: View<f32>, anchor: i32): View<f32> {
  let best = points;
  let leastCosine: f32 = 2;
  for (let k = 0; k < CANDIDATES && leastCosine > ACROSS; k++) {
    // A point's number says where it lies, so the numbers are hashed to keep the choice from following the anchor.
    const hashed = u32(anchor * CANDIDATES + k + 1) * 0x9e3779b1;
    const candidate = points.from(i32(((hashed ^ (hashed >> 15)) * 0x85ebca6b) >> 20) % POINT_COUNT);
    const cosine = abs(dotAt(points.from(NORMAL + anchor), candidate.from(NORMAL)));
    if (cosine < leastCosine) {
      best = candidate;
      leastCosine = cosine;
    }
  }
  return best;
}

/**
 * Stores an axis as x, y, z, an offset, and the variance along it. It points to the centroid, and gives a point's
 * distance from the anchor in standard deviations. `covariance` is xx, yy, zz, xy, yz, zx.
 */
function storeAxis(axis: View<f32>, x: f32, y: f32, z: f32, anchor: View<f32>, covariance: View<f32>): void {
  const diagonal = covariance[0] * x * x + covariance[1] * y * y + covariance[2] * z * z;
  const variance = diagonal + 2 * (covariance[3] * x * y + covariance[4] * y * z + covariance[5] * z * x);
  const position = x * anchor[X] + y * anchor[Y] + z * anchor[Z];
  const scale = f32(position > 0 ? -1 : 1) / sqrt(variance + LEAST_VARIANCE);
  axis[0] = x * scale;
  axis[1] = y * scale;
  axis[2] = z * scale;
  axis[3] = position * scale;
  axis[4] = variance;
}

function storeFrame(
  anchor: View<f32>,
  other: View<f32>,
  covariance: View<f32>,
  normal: View<f32>,
  first: View<f32>,
  second: View<f32>,
): void {
  const nx = anchor[NORMAL + X];
  const ny = anchor[NORMAL + Y];
  const nz = anchor[NORMAL + Z];
  const ox = other[NORMAL + X] + DIRECTION_SHARE * (other[X] - anchor[X]);
  const oy = other[NORMAL + Y] + DIRECTION_SHARE * (other[Y] - anchor[Y]);
  const oz = other[NORMAL + Z] + DIRECTION_SHARE * (other[Z] - anchor[Z]);
  let x = ny * oz - nz * oy;
  let y = nz * ox - nx * oz;
  let z = nx * oy - ny * ox;
  const toUnit = f32(1) / sqrt(x * x + y * y + z * z + 1e-30);
  x *= toUnit;
  y *= toUnit;
  z *= toUnit;
  storeAxis(normal, nx, ny, nz, anchor, covariance);
  storeAxis(first, x, y, z, anchor, covariance);
  storeAxis(second, ny * z - nz * y, nz * x - nx * z, nx * y - ny * x, anchor, covariance);
}

/** Appends the partners' bins along one axis to `bins`. */
function binAlong(points: View<f32>, axis: View<f32>, low: f32, middle: f32, high: f32, bins: View<i32>): void {
  const x = splatAt(axis, 0);
  const y = splatAt(axis, 1);
  const z = splatAt(axis, 2);
  EDGES[0] = axis[3] + low;
  EDGES[1] = axis[3] + middle;
  EDGES[2] = axis[3] + high;
  const first = splatAt(EDGES, 0);
  const second = splatAt(EDGES, 1);
  const third = splatAt(EDGES, 2);
  for (let k = 0; k < PARTNERS; k += 4) {
    const partner = points.from(k);
    const along = dot(partner.vector(X), partner.vector(Y), partner.vector(Z), x, y, z);
    bins.setVector(k, withAxis(bins.vector(k), along, first, second, third));
  }
}

export function layoutBlock(points: View<f32>, covariance: View<f32>): View<i8> {
  const features = featureRows(BINS, ANCHORS);
  const bins = array<i32>(PARTNERS);
  const counts = zeros<i32>(BINS);
  const normal = array<f32>(5);
  const first = array<f32>(5);
  const second = array<f32>(5);
  for (let anchor = 0; anchor < ANCHORS; anchor++) {
    storeFrame(points.from(anchor), pointAcross(points, anchor), covariance, normal, first, second);
    const isFirstLonger = first[4] > second[4];
    bins.fillBytes(0, PARTNERS);
    binAlong(points, isFirstLonger ? first : second, -0.4, 0.4, 1.4, bins);
    binAlong(points, isFirstLonger ? second : first, -0.4, 0.4, 1.4, bins);
    binAlong(points, normal, -0.1, 0.1, 1.2, bins);
    tally(bins, PARTNERS, counts);
    storeRoots(counts, 1, BINS, 0, features.from(anchor), ANCHORS);
  }
  return poolFeatures(features, BINS, ANCHORS);
}
