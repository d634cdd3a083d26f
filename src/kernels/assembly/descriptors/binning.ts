// What the fingerprint's three histograms share. Bins are found four pairs at a time by counting the edges passed,
// and tallied in a second loop, since SIMD has no scatter.
import { sumOfLanes } from '../lanes';
import { View, zeros } from '../memory';

/** Points are six arrays of this length: x, y, z, and the normal's x, y, z. */
export const POINT_COUNT = 4096;
export const X = 0;
export const Y = POINT_COUNT;
export const Z = 2 * POINT_COUNT;
export const NORMAL = 3 * POINT_COUNT;

/**
 * Where the measures of four partners stand: their distances, their heights over the anchor's plane, the anchor's over
 * theirs, and the cosines between the normals.
 */
export const DISTANCE = 0;
export const ELEVATION = 4;
export const FACING = 8;
export const COSINE = 12;

/** Keeps a point's direction to itself finite. */
export const TINY: f32 = 1e-12;

/**
 * Adds one to each lane of `bin` whose value is past `edge`. Edges are loaded from memory before a loop, since V8 would
 * build a constant anew in every turn of it.
 */
export function step(bin: v128, values: v128, edge: v128): v128 {
  return i32x4.sub(bin, f32x4.gt(values, edge));
}

/** Gives `bin` a further axis of four bins. */
export function withAxis(bin: v128, values: v128, low: v128, middle: v128, high: v128): v128 {
  return step(step(step(i32x4.shl(bin, 2), values, low), values, middle), values, high);
}

export function tally(bins: View<i32>, count: i32, counts: View<i32>): void {
  // Offsets that are part of the load cost no instruction.
  for (let at = changetype<usize>(bins), end = at + 4 * count; at < end; at += 16) {
    counts[load<i32>(at)] += 1;
    counts[load<i32>(at, 4)] += 1;
    counts[load<i32>(at, 8)] += 1;
    counts[load<i32>(at, 12)] += 1;
  }
}

/** A zeroed feature matrix, with its rows padded as `poolFeatures` needs. */
export function featureRows(bins: i32, anchors: i32): View<f32> {
  return zeros<f32>(((bins + 3) & ~3) * anchors);
}

/**
 * Writes the square roots of each group's shares down a column of the feature matrix, and clears the counts.
 * A group's size is a multiple of four. `prior` counts of nothing fade a group that has too few points to trust.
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
    let totals = i32x4.splat(0);
    for (let bin = first; bin < first + groupSize; bin += 4) totals = i32x4.add(totals, counts.vector(bin));
    const share = f32x4.splat(f32(1) / (sumOfLanes(f32x4.convert_i32x4_s(totals)) + prior));
    for (let bin = first; bin < first + groupSize; bin += 4) {
      const roots = f32x4.sqrt(f32x4.mul(f32x4.convert_i32x4_s(counts.vector(bin)), share));
      column[bin * anchors] = f32x4.extract_lane(roots, 0);
      column[(bin + 1) * anchors] = f32x4.extract_lane(roots, 1);
      column[(bin + 2) * anchors] = f32x4.extract_lane(roots, 2);
      column[(bin + 3) * anchors] = f32x4.extract_lane(roots, 3);
      counts.setVector(bin, i32x4.splat(0));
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
