// The fingerprint's context block: how the whole surface lies around each anchor. It ignores winding.

import { dot, splatAt } from '../lanes';
import { array, View, zeros } from '../memory';
import {
  DISTANCE,
  ELEVATION,
  FACING,
  featureRows,
  inwardSign,
  NORMAL,
  POINT_COUNT,
  step,
  storeRoots,
  TINY,
  tally,
  withAxis,
  X,
  Y,
  Z,
} from './binning';
import { poolFeatures } from './pool';

const ANCHORS = 192;
const PARTNERS = 1024;
const SHELLS = 5;
const SHELL_BINS = 16;
const SHELL_PRIOR: f32 = 8;
export const CONTEXT_CODES = (SHELLS * SHELL_BINS * (SHELLS * SHELL_BINS + 1)) / 2;

const DISTANCE_EDGES = changetype<View<f32>>(memory.data<f32>([0.3, 0.6, 1, 1.6]));
const ELEVATION_EDGES = changetype<View<f32>>(memory.data<f32>([-0.08, 0.08, 0.6]));
/** Before these comes the elevation's second edge. */
const FACING_EDGES = changetype<View<f32>>(memory.data<f32>([0.4, 0.75]));
/** The anchor's normal, turned inwards. */
const INWARD = changetype<View<f32>>(memory.data(12));

/** Writes three measures for each four partners. Binning them in the same loop would wait on each square root. */
function measurePartners(points: View<f32>, anchor: View<f32>, partners: i32, measures: View<f32>): void {
  const sign = inwardSign(anchor);
  for (let axis = 0; axis < 3; axis++) INWARD[axis] = sign * anchor[NORMAL + axis * POINT_COUNT];
  const nx = splatAt(INWARD, 0);
  const ny = splatAt(INWARD, 1);
  const nz = splatAt(INWARD, 2);
  const x = splatAt(anchor, X);
  const y = splatAt(anchor, Y);
  const z = splatAt(anchor, Z);
  for (let k = 0; k < partners; k += 4) {
    const partner = points.from(k);
    const dx = f32x4.sub(partner.vector(X), x);
    const dy = f32x4.sub(partner.vector(Y), y);
    const dz = f32x4.sub(partner.vector(Z), z);
    const height = dot(dx, dy, dz, partner.vector(NORMAL + X), partner.vector(NORMAL + Y), partner.vector(NORMAL + Z));
    const own = measures.from(3 * k);
    own.setVector(DISTANCE, f32x4.sqrt(f32x4.add(dot(dx, dy, dz, dx, dy, dz), f32x4.splat(TINY))));
    own.setVector(ELEVATION, dot(dx, dy, dz, nx, ny, nz));
    own.setVector(FACING, f32x4.abs(height));
  }
}

/** Bins partners by distance, by elevation over the anchor's plane, and by the anchor's elevation over theirs. */
function binPartners(measures: View<f32>, partners: i32, bins: View<i32>): void {
  const near = splatAt(DISTANCE_EDGES, 0);
  const middle = splatAt(DISTANCE_EDGES, 1);
  const one = splatAt(DISTANCE_EDGES, 2);
  const far = splatAt(DISTANCE_EDGES, 3);
  const below = splatAt(ELEVATION_EDGES, 0);
  const above = splatAt(ELEVATION_EDGES, 1);
  const high = splatAt(ELEVATION_EDGES, 2);
  const slanted = splatAt(FACING_EDGES, 0);
  const steep = splatAt(FACING_EDGES, 1);
  for (let k = 0; k < partners; k += 4) {
    const own = measures.from(3 * k);
    const distance = own.vector(DISTANCE);
    const inverse = f32x4.div(one, distance);
    const shell = step(withAxis(i32x4.splat(0), distance, near, middle, one), distance, far);
    const bin = withAxis(shell, f32x4.mul(own.vector(ELEVATION), inverse), below, above, high);
    bins.setVector(k, withAxis(bin, f32x4.mul(own.vector(FACING), inverse), above, slanted, steep));
  }
}

export function contextCodes(points: View<f32>, anchors: i32, partners: i32, prior: f32): View<i8> {
  const features = featureRows(SHELLS * SHELL_BINS, anchors);
  const bins = array<i32>(partners);
  const measures = array<f32>(3 * partners);
  const counts = zeros<i32>(SHELLS * SHELL_BINS);
  for (let anchor = 0; anchor < anchors; anchor++) {
    measurePartners(points, points.from(anchor), partners, measures);
    binPartners(measures, partners, bins);
    tally(bins, partners, counts);
    counts[bins[anchor]] -= 1;
    storeRoots(counts, SHELLS, SHELL_BINS, prior, features.from(anchor), anchors);
  }
  return poolFeatures(features, SHELLS * SHELL_BINS, anchors);
}

export function contextBlock(points: View<f32>): View<i8> {
  return contextCodes(points, ANCHORS, PARTNERS, SHELL_PRIOR);
}
