// Least squares for the small turn, shift and growth that bring points nearer to a surface.
import { array, View, zeros } from '../memory';
import {
  AREA,
  areaOf,
  areParallel,
  cornerShares,
  curvedNormal,
  DOUBT,
  edgeWeights,
  integers,
  largestOfThree,
  NORMAL,
  PATCH,
  PROBED,
  perEdge,
  pointAt,
  RISE,
  rowOf,
  SAG,
  sharesOf,
  spreadShares,
  TILT,
} from './chord-table';
import { placed, turned } from './nearest';
import {
  BOX,
  boxesOf,
  faceCountOf,
  isBeyond,
  LEAF_FACES,
  leavesOf,
  offsetFromTriangle,
  orderOf,
  pushChildren,
  STACK,
  squaredGapToBox,
  TRIANGLE,
  trianglesOf,
} from './tree';
import { cross, dot3, norm, scaled, unit } from './triangle';

/** A probe is a point where the true surface is likeliest to be and how unsure that is, then its normal and tilt. */
const PROBE = 8;
/**
 * A residual is the placed point and its height, the normal and how unsure the height is, and the patch, or −1. Then
 * comes the mesh's numbers for the triangle and for the nearest on another sheet, or −1. They are there only if the
 * triangle is coarse, and the point surely on its own surface.
 */
const RESIDUAL = 12;
/** In radii. The chords of a finer triangle hide no more than the slack does. */
const COARSE_RISE: f32 = 2e-4;
/** Even a regular tessellation tells its sag only to this share of its rise. */
const SAG_ERROR: f32 = 0.006;
/** In radians. A probe is paired with no triangle that faces farther from it, beyond their tilts. */
const PAIRED_TILT: f32 = 0.5;
/** Three for the turn, three for the shift and one for the growth. */
const UNKNOWNS = 7;
/** A system has a row for each unknown, with its right-hand side last. */
const COLUMNS = UNKNOWNS + 1;
const SLOPES = changetype<View<f32>>(memory.data(4 * 12));

function doubtAt(row: View<f32>, weights: v128): f32 {
  return dot3(weights, f32x4.add(perEdge(row, DOUBT), scaled(perEdge(row, RISE), SAG_ERROR)));
}

function writeProbe(probe: View<f32>, tree: View<f32>, table: View<f32>, face: i32, shares: v128): void {
  const row = rowOf(table, face);
  const weights = edgeWeights(shares);
  const point = pointAt(trianglesOf(tree).from(face * TRIANGLE), shares);
  probe.setVector(0, f32x4.add(point, scaled(perEdge(row, NORMAL), dot3(weights, perEdge(row, SAG)))));
  probe[3] = doubtAt(row, weights);
  probe.setVector(4, row.vector(NORMAL));
}

function probedCorners(table: View<f32>, face: i32): i32 {
  return integers(rowOf(table, face))[PROBED];
}

function startsPatch(table: View<f32>, face: i32): bool {
  return integers(rowOf(table, face))[PATCH] === face;
}

/**
 * Up to `corners` corners, evenly among them all, then about `samples` points spread over the area, and then one on
 * each of as many patches, so that small features count. The block starts with four floats, of which the first is the number of probes.
 */
export function pickProbes(tree: View<f32>, table: View<f32>, corners: i32, samples: i32): View<f32> {
  const block = array<f32>(4 + PROBE * (corners + 2 * samples + 2));
  const probes = block.from(4);
  const faceCount = faceCountOf(tree);
  let total = 0;
  for (let face = 0; face < faceCount; face++) total += popcnt(probedCorners(table, face));
  let count = 0;
  for (let face = 0, passed: i64 = 0; face < faceCount; face++) {
    for (let corner = 0; corner < 3; corner++) {
      if ((probedCorners(table, face) & (1 << corner)) === 0) continue;
      if (++passed * min(corners, total) > i64(count) * total)
        writeProbe(probes.from(PROBE * count++), tree, table, face, cornerShares(corner));
    }
  }
  for (let face = 0, taken = 0, covered: f64 = 0; face < faceCount; face++) {
    covered += areaOf(trianglesOf(tree).from(face * TRIANGLE));
    for (; taken < samples && taken + 0.5 < (covered * samples) / table[AREA]; taken++)
      writeProbe(probes.from(PROBE * count++), tree, table, face, spreadShares(taken));
  }
  let patches = 0;
  for (let face = 0; face < faceCount; face++) patches += i32(startsPatch(table, face));
  for (let face = 0, taken = 0, passed: i64 = 0; face < faceCount; face++) {
    if (startsPatch(table, face) && ++passed * min(samples, patches) > i64(taken) * patches) {
      writeProbe(probes.from(PROBE * count++), tree, table, face, spreadShares(0));
      taken++;
    }
  }
  block[0] = f32(count);
  return block;
}

/** The two sides of a thin wall are two patches, or face opposite ways in one. */
function areOneSheet(a: View<f32>, b: View<f32>): bool {
  return integers(a)[PATCH] === integers(b)[PATCH] && dot3(perEdge(a, NORMAL), perEdge(b, NORMAL)) > 0;
}

/** The nearest triangle within `reach` that faces about as `normal` does, or −1. The sheet of `passed` is left out. */
function nearestParallel(
  tree: View<f32>,
  table: View<f32>,
  point: v128,
  normal: v128,
  tilt: f32,
  reach: f32,
  passed: i32,
): i32 {
  const leaves = leavesOf(tree);
  const boxes = boxesOf(tree);
  let least = reach * reach;
  let nearest = -1;
  STACK[0] = 1;
  for (let size = 1; size > 0; ) {
    const node = STACK[--size];
    if (squaredGapToBox(boxes.from(node * BOX), point) >= least) continue;
    if (node < leaves) {
      size = pushChildren(boxes, node, point, size);
      continue;
    }
    for (
      let face = (node - leaves) * LEAF_FACES;
      face < min(faceCountOf(tree), (node - leaves + 1) * LEAF_FACES);
      face++
    ) {
      const triangle = trianglesOf(tree).from(face * TRIANGLE);
      if (isBeyond(triangle, point, least)) continue;
      const row = rowOf(table, face);
      if (!areParallel(normal, perEdge(row, NORMAL), tilt + row[TILT])) continue;
      if (passed >= 0 && areOneSheet(row, rowOf(table, passed))) continue;
      const offset = offsetFromTriangle(triangle, point);
      if (dot3(offset, offset) >= least) continue;
      least = dot3(offset, offset);
      nearest = face;
    }
  }
  return nearest;
}

/** How high each of a block's placed probes stands over the surface that the other mesh most likely stands for. */
export function measureResiduals(
  block: View<f32>,
  tree: View<f32>,
  table: View<f32>,
  placement: View<f32>,
  reach: f32,
  slack: f32,
): View<f32> {
  const count = i32(block[0]);
  const residuals = zeros<f32>(RESIDUAL * count);
  for (let k = 0; k < count; k++) {
    const probe = block.from(4 + PROBE * k);
    const residual = residuals.from(RESIDUAL * k);
    const point = placed(placement, probe.vector(0));
    const normal = unit(turned(placement, probe.vector(4)));
    const face = nearestParallel(tree, table, point, normal, PAIRED_TILT + probe[7], reach, -1);
    residual.setVector(8, i32x4.splat(-1));
    if (face < 0) continue;
    const row = rowOf(table, face);
    const triangle = trianglesOf(tree).from(face * TRIANGLE);
    const offset = offsetFromTriangle(triangle, point);
    const shares = sharesOf(triangle, f32x4.sub(point, offset));
    const weights = edgeWeights(shares);
    const height = dot3(offset, perEdge(row, NORMAL));
    const aside = sqrt(max<f32>(0, dot3(offset, offset) - height * height));
    residual.setVector(0, point);
    // A point on the triangle itself needs no curve to explain it.
    residual[3] = abs(height) <= slack ? height : height - dot3(weights, perEdge(row, SAG));
    residual.setVector(4, curvedNormal(triangle, row, shares));
    residual[7] = probe[3] + doubtAt(row, weights) + aside * row[TILT];
    integers(residual)[8] = integers(row)[PATCH];
    const rise = largestOfThree(row.from(RISE));
    if (probe[3] > 0 || norm(offset) <= slack || rise <= COARSE_RISE) continue;
    integers(residual)[9] = orderOf(tree)[face];
    const rival = nearestParallel(tree, table, point, normal, PAIRED_TILT + probe[7], min(reach, rise), face);
    if (rival >= 0) integers(residual)[10] = orderOf(tree)[rival];
  }
  return residuals;
}

function addEquation(system: View<f64>, point: v128, normal: v128, height: f32, weight: f64): void {
  SLOPES.setVector(0, cross(point, normal));
  SLOPES.setVector(3, normal);
  SLOPES[6] = dot3(point, normal);
  SLOPES[7] = -height;
  for (let i = 0; i < UNKNOWNS; i++)
    for (let j = i; j < COLUMNS; j++) system[COLUMNS * i + j] += weight * SLOPES[i] * SLOPES[j];
}

/**
 * Adds residuals, each weighted by how sure it is, with `noise` for all. Cauchy's weights let go of those that are far
 * off. `placement` takes them to the frame of the fixed mesh, and `sign` is −1 if the probes were that mesh's.
 */
export function addEquations(
  system: View<f64>,
  residuals: View<f32>,
  count: i32,
  placement: View<f32>,
  sign: f32,
  noise: f32,
): void {
  const scale = norm(placement.vector(0));
  for (let k = 0; k < count; k++) {
    const residual = residuals.from(RESIDUAL * k);
    if (integers(residual)[8] < 0) continue;
    const weight = (noise * noise) / (noise * noise + residual[7] * residual[7] + residual[3] * residual[3]);
    addEquation(
      system,
      placed(placement, residual.vector(0)),
      unit(turned(placement, residual.vector(4))),
      sign * scale * residual[3],
      weight,
    );
  }
}

/** Adds what `nearestPoints` gave, all with one weight, and gives their mean distance. */
export function addNearest(system: View<f64>, records: View<f32>, count: i32): f32 {
  let total: f32 = 0;
  for (let k = 0; k < count; k++) {
    const record = records.from(TRIANGLE * k);
    const normal = unit(record.vector(8));
    addEquation(system, record.vector(0), normal, dot3(record.vector(4), normal), 1);
    total += norm(record.vector(4));
  }
  return total / f32(count);
}

/** Solves for the first `unknowns`, and spoils the system. `damping` holds still what a symmetry leaves free. */
export function solveStep(system: View<f64>, unknowns: i32, damping: f64): View<f64> {
  for (let i = 0; i < unknowns; i++) system[COLUMNS * i + i] += damping;
  for (let i = 0; i < unknowns; i++) {
    for (let row = i + 1; row < unknowns; row++) {
      const factor = system[COLUMNS * i + row] / system[COLUMNS * i + i];
      for (let j = row; j < COLUMNS; j++) system[COLUMNS * row + j] -= factor * system[COLUMNS * i + j];
    }
  }
  const step = zeros<f64>(UNKNOWNS);
  for (let i = unknowns - 1; i >= 0; i--) {
    let rest = system[COLUMNS * i + UNKNOWNS];
    for (let j = i + 1; j < unknowns; j++) rest -= system[COLUMNS * i + j] * step[j];
    step[i] = rest / system[COLUMNS * i + i];
  }
  return step;
}
