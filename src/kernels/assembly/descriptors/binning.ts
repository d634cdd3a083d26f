// What the fingerprint's three histograms share. Bins are found four pairs at a time by counting the edges passed,
// and tallied in a second loop, since SIMD has no scatter.
import { View, zeros } from '../memory';

/** Points are six arrays of this length: x, y, z, and the normal's x, y, z. */
export const POINT_COUNT = 4096;
export const X = 0;
export const Y = POINT_COUNT;
export const Z = 2 * POINT_COUNT;
export const NORMAL = 3 * POINT_COUNT;

/** Keeps a point's direction to itself finite. */
export const TINY: f32 = 1e-12;

/** Adds one to each lane of `bin` whose value is past `edge`. */
export function step(bin: v128, values: v128, edge: f32): v128 {
  return i32x4.sub(bin, f32x4.gt(values, f32x4.splat(edge)));
}

export function step3(bin: v128, values: v128, first: f32, second: f32, third: f32): v128 {
  return step(step(step(bin, values, first), values, second), values, third);
}

/** Makes room in `bin` for a further axis of four bins. */
export function timesFour(bin: v128): v128 {
  return i32x4.shl(bin, 2);
}

export function tally(bins: View<i32>, count: i32, counts: View<i32>): void {
  for (let k = 0; k < count; k += 4) {
    counts[bins[k]] += 1;
    counts[bins[k + 1]] += 1;
    counts[bins[k + 2]] += 1;
    counts[bins[k + 3]] += 1;
  }
}

/** A zeroed feature matrix, with its rows padded as `poolFeatures` needs. */
export function featureRows(bins: i32, anchors: i32): View<f32> {
  return zeros<f32>(((bins + 3) & ~3) * anchors);
}

/**
 * Writes the square roots of each group's shares down a column of the feature matrix, and clears the counts.
 * `prior` counts of nothing fade a group that has too few points to trust.
 */
export function storeRoots(
  counts: View<i32>,
  groups: i32,
  groupSize: i32,
  prior: f32,
  column: View<f32>,
  anchors: i32,
): void {
  for (let first = 0; first < groups * groupSize; first += groupSize) {
    let total = 0;
    for (let bin = first; bin < first + groupSize; bin++) total += counts[bin];
    const share = f32(1) / (f32(total) + prior);
    for (let bin = first; bin < first + groupSize; bin++) {
      column[bin * anchors] = sqrt(f32(counts[bin]) * share);
      counts[bin] = 0;
    }
  }
}

export function dotAt(a: View<f32>, b: View<f32>): f32 {
  return a[X] * b[X] + a[Y] * b[Y] + a[Z] * b[Z];
}

/** 1 or −1, whichever turns the normal of the point at `point` towards the centroid. */
export function inwardSign(point: View<f32>): f32 {
  return dotAt(point, point.from(NORMAL)) > 0 ? -1 : 1;
}
