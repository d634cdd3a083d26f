// The fingerprint's surface block: signed pair angles close to each anchor, after Rusu et al.'s point feature
// histograms (2009). It sees curvature and thickness, which survive bending. None of its angles changes in a mirror.

import { transposeFour } from '../algebra/multiply';
import { dot, evenLanes, oddLanes, splatAt } from '../lanes';
import { array, View, zeros } from '../memory';
import {
  COSINE,
  DISTANCE,
  ELEVATION,
  FACING,
  featureRows,
  NORMAL,
  POINT_COUNT,
  step,
  storeRoots,
  TINY,
  withAxis,
  X,
  Y,
  Z,
} from './binning';
import { poolFeatures } from './pool';

const ANCHORS = 256;
const INNER_RADIUS: f32 = 0.2;
const OUTER_RADIUS: f32 = 0.45;
/** The outer shell is the larger, so fewer of the points fill it. */
const OUTER_PARTNERS = 2048;
const SHELLS = 2;
const SHELL_PRIOR: f32 = 1;
/** One histogram joins the two elevations; the other joins their difference with the angle between the normals. */
const ELEVATION_BINS = 16;
const BEND_BINS = 12;
const BEND_START = SHELLS * ELEVATION_BINS;
const BINS = BEND_START + SHELLS * BEND_BINS;
const ELEVATION_EDGES = changetype<View<f32>>(memory.data<f32>([-0.6, -0.2, 0.1]));
const FACING_EDGES = changetype<View<f32>>(memory.data<f32>([-0.1, 0.2, 0.6]));
const BEND_EDGES = changetype<View<f32>>(memory.data<f32>([-1, -0.3]));
const COSINE_EDGES = changetype<View<f32>>(memory.data<f32>([-0.5, 0.3, 0.8]));

/** Points whose numbers differ by a multiple of this lie close together, since their order is a Morton curve's reversed. */
const CLUMPS = 64;
const CLUMP_POINTS = POINT_COUNT / CLUMPS;

/** For each mask of four neighbours in a clump, the offsets of the set ones, moved to the front. */
const SET_LANES = changetype<View<i32>>(memory.data(16 * 16, 16));
for (let mask = 0; mask < 16; mask++) {
  for (let lane = 0, found = 0; lane < 4; lane++) if (mask & (1 << lane)) SET_LANES[4 * mask + found++] = lane * CLUMPS;
}

/** The floats from one point's record to the next. */
const RECORD = 8;

/** Covers the rounding of a distance to a box. */
const BOX_MARGIN: f32 = 1.001;

/** The points' positions clump by clump, and after them each clump's box: its low x, y, z, and then its high. */
function inClumps(points: View<f32>): View<f32> {
  const clumped = array<f32>(NORMAL + 6 * CLUMPS);
  for (let axis = 0; axis < 3; axis++) {
    for (let clump = 0; clump < CLUMPS; clump++)
      for (let k = 0; k < CLUMP_POINTS; k++)
        clumped[axis * POINT_COUNT + clump * CLUMP_POINTS + k] = points[axis * POINT_COUNT + k * CLUMPS + clump];
    for (let clump = 0; clump < CLUMPS; clump += 4) {
      let low = f32x4.splat(Infinity);
      let high = f32x4.splat(-Infinity);
      for (let at = axis * POINT_COUNT + clump; at < (axis + 1) * POINT_COUNT; at += CLUMPS) {
        low = f32x4.pmin(low, points.vector(at));
        high = f32x4.pmax(high, points.vector(at));
      }
      clumped.setVector(NORMAL + axis * CLUMPS + clump, low);
      clumped.setVector(NORMAL + (3 + axis) * CLUMPS + clump, high);
    }
  }
  return clumped;
}

function gapToBoxes(boxes: View<f32>, place: v128): v128 {
  return f32x4.sub(f32x4.pmin(f32x4.pmax(place, boxes.vector(0)), boxes.vector(3 * CLUMPS)), place);
}

/** Appends those of each clump's points `from`..`to` that are within `radius` of the anchor. */
function findNear(
  clumped: View<f32>,
  anchor: View<f32>,
  from: i32,
  to: i32,
  radius: f32,
  near: View<i32>,
  count: i32,
): i32 {
  const x = splatAt(anchor, X);
  const y = splatAt(anchor, Y);
  const z = splatAt(anchor, Z);
  const limit = f32x4.splat(radius * radius);
  let reached: u64 = 0;
  for (let clump = 0; clump < CLUMPS; clump += 4) {
    const boxes = clumped.from(NORMAL + clump);
    const dx = gapToBoxes(boxes, x);
    const dy = gapToBoxes(boxes.from(CLUMPS), y);
    const dz = gapToBoxes(boxes.from(2 * CLUMPS), z);
    reached |=
      u64(i32x4.bitmask(f32x4.lt(dot(dx, dy, dz, dx, dy, dz), f32x4.splat(BOX_MARGIN * radius * radius)))) <<
      u64(clump);
  }
  for (; reached !== 0; reached &= reached - 1) {
    const clump = i32(ctz(reached));
    for (let k = from; k < to; k += 4) {
      const partner = clumped.from(clump * CLUMP_POINTS + k);
      const dx = f32x4.sub(partner.vector(X), x);
      const dy = f32x4.sub(partner.vector(Y), y);
      const dz = f32x4.sub(partner.vector(Z), z);
      const mask = i32x4.bitmask(f32x4.lt(dot(dx, dy, dz, dx, dy, dz), limit));
      near.setVector(count, i32x4.add(SET_LANES.vector(4 * mask), i32x4.splat(k * CLUMPS + clump)));
      count += popcnt(mask);
    }
  }
  return count;
}

/** Each point's position and normal side by side, so that two loads fetch it. */
function inRecords(points: View<f32>): View<f32> {
  const records = array<f32>(RECORD * POINT_COUNT);
  for (let point = 0; point < POINT_COUNT; point += 4) {
    transposeFour(points.from(point), POINT_COUNT, records.from(RECORD * point), RECORD);
    transposeFour(points.from(2 * POINT_COUNT + point), POINT_COUNT, records.from(RECORD * point + 2), RECORD);
  }
  return records;
}

/** Writes four measures for each four partners. Binning them in the same loop would wait on each square root. */
function measureNear(records: View<f32>, anchor: View<f32>, near: View<i32>, count: i32, measures: View<f32>): void {
  const x = splatAt(anchor, X);
  const y = splatAt(anchor, Y);
  const z = splatAt(anchor, Z);
  const nx = splatAt(anchor, NORMAL + X);
  const ny = splatAt(anchor, NORMAL + Y);
  const nz = splatAt(anchor, NORMAL + Z);
  for (let k = 0; k < count; k += 4) {
    const a = records.from(RECORD * near[k]);
    const b = records.from(RECORD * near[k + 1]);
    const c = records.from(RECORD * near[k + 2]);
    const d = records.from(RECORD * near[k + 3]);
    const firstEven = evenLanes(a.vector(0), b.vector(0));
    const firstOdd = oddLanes(a.vector(0), b.vector(0));
    const lastEven = evenLanes(c.vector(0), d.vector(0));
    const lastOdd = oddLanes(c.vector(0), d.vector(0));
    const firstRest = v128.shuffle<i32>(a.vector(4), b.vector(4), 0, 1, 4, 5);
    const lastRest = v128.shuffle<i32>(c.vector(4), d.vector(4), 0, 1, 4, 5);
    const dx = f32x4.sub(evenLanes(firstEven, lastEven), x);
    const dy = f32x4.sub(evenLanes(firstOdd, lastOdd), y);
    const dz = f32x4.sub(oddLanes(firstEven, lastEven), z);
    const mx = oddLanes(firstOdd, lastOdd);
    const my = evenLanes(firstRest, lastRest);
    const mz = oddLanes(firstRest, lastRest);
    const own = measures.from(4 * k);
    own.setVector(DISTANCE, f32x4.sqrt(f32x4.add(dot(dx, dy, dz, dx, dy, dz), f32x4.splat(TINY))));
    own.setVector(ELEVATION, dot(dx, dy, dz, nx, ny, nz));
    own.setVector(FACING, dot(dx, dy, dz, mx, my, mz));
    own.setVector(COSINE, dot(nx, ny, nz, mx, my, mz));
  }
}

function withEdges(bin: v128, values: v128, edges: View<f32>): v128 {
  return withAxis(bin, values, splatAt(edges, 0), splatAt(edges, 1), splatAt(edges, 2));
}

function binNear(measures: View<f32>, count: i32, bins: View<i32>): void {
  for (let k = 0; k < count; k += 4) {
    const own = measures.from(4 * k);
    const distance = own.vector(DISTANCE);
    const inverse = f32x4.div(f32x4.splat(1), distance);
    const elevation = f32x4.mul(own.vector(ELEVATION), inverse);
    const facing = f32x4.mul(own.vector(FACING), inverse);
    const shell = step(i32x4.splat(0), distance, f32x4.splat(INNER_RADIUS));
    bins.setVector(k, withEdges(withEdges(shell, elevation, ELEVATION_EDGES), facing, FACING_EDGES));
    const bend = f32x4.sub(elevation, facing);
    const tripled = i32x4.add(shell, i32x4.add(shell, shell));
    const bendBin = step(step(tripled, bend, splatAt(BEND_EDGES, 0)), bend, splatAt(BEND_EDGES, 1));
    bins.setVector(POINT_COUNT + k, withEdges(bendBin, own.vector(COSINE), COSINE_EDGES));
  }
}

export function surfaceBlock(points: View<f32>): View<i8> {
  const features = featureRows(BINS, ANCHORS);
  const near = zeros<i32>(POINT_COUNT + 4);
  const bins = array<i32>(2 * POINT_COUNT);
  const measures = array<f32>(4 * POINT_COUNT);
  const counts = zeros<i32>(BINS);
  const clumped = inClumps(points);
  const records = inRecords(points);
  for (let anchor = 0; anchor < ANCHORS; anchor++) {
    const outer = findNear(clumped, points.from(anchor), 0, OUTER_PARTNERS / CLUMPS, OUTER_RADIUS, near, 0);
    const count = findNear(
      clumped,
      points.from(anchor),
      OUTER_PARTNERS / CLUMPS,
      CLUMP_POINTS,
      INNER_RADIUS,
      near,
      outer,
    );
    measureNear(records, points.from(anchor), near, count, measures);
    binNear(measures, count, bins);
    for (let k = 0; k < count; k++) {
      if (near[k] === anchor) continue;
      counts[bins[k]] += 1;
      counts[BEND_START + bins[POINT_COUNT + k]] += 1;
    }
    const column = features.from(anchor);
    storeRoots(counts, SHELLS, ELEVATION_BINS, SHELL_PRIOR, column, ANCHORS);
    storeRoots(counts.from(BEND_START), SHELLS, BEND_BINS, SHELL_PRIOR, column.from(BEND_START * ANCHORS), ANCHORS);
  }
  return poolFeatures(features, BINS, ANCHORS);
}
