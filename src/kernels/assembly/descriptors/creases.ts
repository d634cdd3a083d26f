// The fingerprint's crease block: the context block of points on the edges, with each edge's direction for a normal.
// A hole, a groove or a drawer's rim has little area and much edge.

import { sumOfLanes } from '../lanes';
import { array, View } from '../memory';
import { BOUNDARY, nextCorner } from '../mesh/edges';
import { placeOf, spreadPoints, storeApart } from '../mesh/sample';
import { areaVector, cornerAt, scaled, squaredLengths, unit } from '../mesh/triangle';
import { POINT_COUNT } from './binning';
import { CONTEXT_CODES, contextCodes } from './context';

const ANCHORS = 128;
const PARTNERS = 512;
const SHELL_PRIOR: f32 = 4;
/** An edge counts by its length times the distance between its faces' normals, up to that of a right angle. */
const SQUARED_RIGHT_ANGLE: f32 = 2;
/** More points than are used are drawn, so that those used can be spread evenly. */
const SAMPLES = 2048;
const HALF_WIDTH: f32 = 2;

/** Each face's normal, after one that is far from all of them, which an edge without a partner gets. */
function faceNormals(positions: View<f32>, indices: View<i32>, faceCount: i32): View<f32> {
  const normals = array<f32>(4 * faceCount + 4);
  normals.setVector(0, f32x4.splat(2));
  for (let face = 0; face < faceCount; face++)
    normals.setVector(4 * face + 4, unit(areaVector(positions, indices, face)));
  return normals;
}

function turnAcross(normals: View<f32>, own: v128, other: i32): v128 {
  return f32x4.sub(own, normals.vector(4 * (u32(other + 3) / 3)));
}

/** Writes each half-edge's weight, and gives the total. */
function weighEdges(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  partner: View<i32>,
  weights: View<f32>,
): f64 {
  const normals = faceNormals(positions, indices, faceCount);
  let total: f64 = 0;
  for (let face = 0, edge = 0; face < faceCount; face++, edge += 3) {
    const own = normals.vector(4 * face + 4);
    const turns = squaredLengths(
      turnAcross(normals, own, partner[edge]),
      turnAcross(normals, own, partner[edge + 1]),
      turnAcross(normals, own, partner[edge + 2]),
    );
    const a = cornerAt(positions, indices, edge);
    const b = cornerAt(positions, indices, edge + 1);
    const c = cornerAt(positions, indices, edge + 2);
    const lengths = squaredLengths(f32x4.sub(b, a), f32x4.sub(c, b), f32x4.sub(a, c));
    const once = f32x4.replace_lane(
      f32x4.sqrt(f32x4.mul(lengths, f32x4.pmin(turns, f32x4.splat(SQUARED_RIGHT_ANGLE)))),
      3,
      0,
    );
    // An edge with one face is met once, and others twice.
    const three = f32x4.add(once, v128.and(once, i32x4.eq(partner.vector(edge), i32x4.splat(BOUNDARY))));
    weights.setVector(edge, three);
    total += sumOfLanes(three);
  }
  return total;
}

/**
 * Six arrays of `SAMPLES`: x, y, z, and the edge's direction. `frame` holds the centroid and the radius. `phase`, in
 * [0, 1), stands in for a seed.
 */
export function sampleCreases(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  partner: View<i32>,
  frame: View<f32>,
  phase: f64,
): View<f32> {
  const weights = array<f32>(3 * faceCount);
  const slice = weighEdges(positions, indices, faceCount, partner, weights) / SAMPLES;
  const samples = array<f32>(6 * SAMPLES);
  let covered: f64 = 0;
  for (let point = 0, edge = 0; point < SAMPLES; point++) {
    const place = placeOf(point, phase) * slice;
    while (covered + weights[edge] <= place && edge < 3 * faceCount - 1) covered += weights[edge++];
    const from = cornerAt(positions, indices, edge);
    const along = f32x4.sub(cornerAt(positions, indices, nextCorner(edge)), from);
    const position = f32x4.add(from, scaled(along, min(f32(1), f32(place - covered) / (weights[edge] + 1e-30))));
    storeApart(samples.from(point), SAMPLES, scaled(f32x4.sub(position, frame.vector(0)), 1 / frame[3]));
    storeApart(samples.from(3 * SAMPLES + point), SAMPLES, unit(along));
  }
  return samples;
}

export function creaseBlock(samples: View<f32>): View<i8> {
  const spread = spreadPoints(samples, SAMPLES, HALF_WIDTH);
  const points = array<f32>(6 * POINT_COUNT);
  for (let at = 0; at < 6 * PARTNERS; at += 4)
    points.setVector(
      (at / PARTNERS) * POINT_COUNT + (at % PARTNERS),
      spread.vector((at / PARTNERS) * SAMPLES + (at % PARTNERS)),
    );
  // Every second code says nearly as much as all.
  const codes = contextCodes(points, ANCHORS, PARTNERS, SHELL_PRIOR);
  for (let at = 0; at < CONTEXT_CODES / 2; at++) codes[at] = codes[2 * at];
  return codes;
}
