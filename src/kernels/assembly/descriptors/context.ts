// The fingerprint's context block: how the whole surface lies around each anchor. It ignores winding.

import { dot, splatAt } from '../lanes';
import { array, View, zeros } from '../memory';
import { featureRows, inwardSign, NORMAL, step, step3, storeRoots, TINY, tally, timesFour, X, Y, Z } from './binning';
import { poolFeatures } from './pool';

const ANCHORS = 192;
const PARTNERS = 1024;
const SHELLS = 5;
const SHELL_BINS = 16;
const SHELL_PRIOR: f32 = 8;
export const CONTEXT_CODES = (SHELLS * SHELL_BINS * (SHELLS * SHELL_BINS + 1)) / 2;

/** Bins partners by distance, by elevation over the anchor's plane, and by the anchor's elevation over theirs. */
function binPartners(points: View<f32>, anchor: i32, partners: i32, bins: View<i32>): void {
  const sign = f32x4.splat(inwardSign(points.from(anchor)));
  const nx = f32x4.mul(sign, splatAt(points, NORMAL + X + anchor));
  const ny = f32x4.mul(sign, splatAt(points, NORMAL + Y + anchor));
  const nz = f32x4.mul(sign, splatAt(points, NORMAL + Z + anchor));
  const x = splatAt(points, X + anchor);
  const y = splatAt(points, Y + anchor);
  const z = splatAt(points, Z + anchor);
  for (let k = 0; k < partners; k += 4) {
    const partner = points.from(k);
    const dx = f32x4.sub(partner.vector(X), x);
    const dy = f32x4.sub(partner.vector(Y), y);
    const dz = f32x4.sub(partner.vector(Z), z);
    const distance = f32x4.sqrt(f32x4.add(dot(dx, dy, dz, dx, dy, dz), f32x4.splat(TINY)));
    const inverse = f32x4.div(f32x4.splat(1), distance);
    const elevation = f32x4.mul(dot(dx, dy, dz, nx, ny, nz), inverse);
    const height = dot(dx, dy, dz, partner.vector(NORMAL + X), partner.vector(NORMAL + Y), partner.vector(NORMAL + Z));
    const facing = f32x4.abs(f32x4.mul(height, inverse));
    let bin = step(step3(i32x4.splat(0), distance, 0.3, 0.6, 1), distance, 1.6);
    bin = step3(timesFour(bin), elevation, -0.08, 0.08, 0.6);
    bins.setVector(k, step3(timesFour(bin), facing, 0.08, 0.4, 0.75));
  }
}

export function contextCodes(points: View<f32>, anchors: i32, partners: i32, prior: f32): View<i8> {
  const features = featureRows(SHELLS * SHELL_BINS, anchors);
  const bins = array<i32>(partners);
  const counts = zeros<i32>(SHELLS * SHELL_BINS);
  for (let anchor = 0; anchor < anchors; anchor++) {
    binPartners(points, anchor, partners, bins);
    tally(bins, partners, counts);
    counts[bins[anchor]] -= 1;
    storeRoots(counts, SHELLS, SHELL_BINS, prior, features.from(anchor), anchors);
  }
  return poolFeatures(features, SHELLS * SHELL_BINS, anchors);
}

export function contextBlock(points: View<f32>): View<i8> {
  return contextCodes(points, ANCHORS, PARTNERS, SHELL_PRIOR);
}
