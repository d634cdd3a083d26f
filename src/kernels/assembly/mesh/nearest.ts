// Distances from points to a mesh that is held as a tree.
import { array, View } from '../memory';
import { areaOf, pointAt, spreadShares } from './chord-table';
import {
  BOX,
  boxesOf,
  faceCountOf,
  isBeyond,
  LEAF_FACES,
  leavesOf,
  offsetFromTriangle,
  pushChildren,
  STACK,
  squaredGapToBox,
  TRIANGLE,
  trianglesOf,
} from './tree';
import { cross, dot3, scaled, squaredLengths } from './triangle';

/** A bit for each of a triangle's three. */
const ALL_CORNERS = 0b111;
const RECENT_BITS = 8;

/** The triangle that was nearest last time. Points come in runs, so it is often near again. */
let latestFace = 0;

/** The lowest node over the latest triangle whose box is within a squared distance of the point, or else the root. */
function nodeAround(tree: View<f32>, point: v128, squared: f32): i32 {
  let node = leavesOf(tree) + latestFace / LEAF_FACES;
  while (node > 1 && squaredGapToBox(boxesOf(tree).from(node * BOX), point) > squared) node >>= 1;
  return node;
}

/**
 * The point, less its nearest point on the mesh. Both bounds are squared distances: any point within `enough` will do,
 * and the search looks no farther than `most`.
 */
export function offsetFromMesh(tree: View<f32>, point: v128, enough: f32, most: f32): v128 {
  const leaves = leavesOf(tree);
  const faceCount = faceCountOf(tree);
  const boxes = boxesOf(tree);
  const triangles = trianglesOf(tree);
  if (latestFace >= faceCount) latestFace = 0;
  let best = offsetFromTriangle(triangles.from(latestFace * TRIANGLE), point);
  let least = min(most, dot3(best, best));
  STACK[0] = 1;
  // If any near point will do, it is likely to be beside the latest, and the search from the root is never begun.
  STACK[1] = enough > 0 && least > enough ? nodeAround(tree, point, enough) : 1;
  for (let size = 1 + i32(STACK[1] > 1); size > 0 && least > enough; ) {
    const node = STACK[--size];
    if (squaredGapToBox(boxes.from(node * BOX), point) >= least) continue;
    if (node < leaves) {
      size = pushChildren(boxes, node, point, size);
      continue;
    }
    for (let face = (node - leaves) * LEAF_FACES; face < min(faceCount, (node - leaves + 1) * LEAF_FACES); face++) {
      if (isBeyond(triangles.from(face * TRIANGLE), point, least)) continue;
      const offset = offsetFromTriangle(triangles.from(face * TRIANGLE), point);
      const squared = dot3(offset, offset);
      if (squared >= least) continue;
      best = offset;
      least = squared;
      latestFace = face;
    }
  }
  return best;
}

/** Makes a run of queries independent of the runs before it. */
export function forgetLatest(): void {
  latestFace = 0;
}

/** `placement` is a 4 × 4 matrix, column by column. */
export function turned(placement: View<f32>, vector: v128): v128 {
  return f32x4.add(
    scaled(placement.vector(0), f32x4.extract_lane(vector, 0)),
    f32x4.add(
      scaled(placement.vector(4), f32x4.extract_lane(vector, 1)),
      scaled(placement.vector(8), f32x4.extract_lane(vector, 2)),
    ),
  );
}

export function placed(placement: View<f32>, point: v128): v128 {
  return f32x4.replace_lane(f32x4.add(turned(placement, point), placement.vector(12)), 3, 0);
}

/** The greater of a squared distance and the point's from the mesh. */
function widened(tree: View<f32>, point: v128, greatest: f32, limit: f32): f32 {
  const offset = offsetFromMesh(tree, point, greatest, 4 * limit * limit);
  return max(greatest, dot3(offset, offset));
}

/** The greatest distance of a placed point from the mesh, and at least `floor`. It stops at the first past `limit`. */
export function farthestPoint(
  tree: View<f32>,
  points: View<f32>,
  count: i32,
  placement: View<f32>,
  floor: f32,
  limit: f32,
): f32 {
  let greatest = floor * floor;
  forgetLatest();
  for (let k = 0; k < count && greatest <= limit * limit; k++)
    greatest = widened(tree, placed(placement, points.vector(3 * k)), greatest, limit);
  return sqrt(greatest);
}

function liesOn(triangle: View<f32>, point: v128, squared: f32): bool {
  const offset = offsetFromTriangle(triangle, point);
  return dot3(offset, offset) <= squared;
}

/** Whether the whole triangle a, b, c is within a squared distance of the one that the latest query found. */
export function liesOnLatest(tree: View<f32>, a: v128, b: v128, c: v128, squared: f32): bool {
  const triangle = trianglesOf(tree).from(latestFace * TRIANGLE);
  return liesOn(triangle, a, squared) && liesOn(triangle, b, squared) && liesOn(triangle, c, squared);
}

/** Whether a, b, c are the corners of the triangle that the latest query found, in any order and to a squared distance. */
export function isLatest(tree: View<f32>, a: v128, b: v128, c: v128, squared: f32): bool {
  const triangle = trianglesOf(tree).from(latestFace * TRIANGLE);
  const limit = f32x4.splat(squared);
  let reached = 0;
  for (let corner = 0; corner < TRIANGLE; corner += 4) {
    const point = triangle.vector(corner);
    const gaps = squaredLengths(f32x4.sub(a, point), f32x4.sub(b, point), f32x4.sub(c, point));
    const near = i32x4.bitmask(f32x4.le(gaps, limit)) & ALL_CORNERS;
    if (near === 0) return false;
    reached |= near;
  }
  return reached === ALL_CORNERS;
}

/** Whether a corner is missing from a hash table of the latest ones, which it then joins. Six triangles share it. */
function isFresh(recent: View<f32>, corner: v128): bool {
  const mixed = i32x4.mul(corner, i32x4(0x2545f491, 0x61c88647, 0x27d4eb2f, 0));
  const hash = u32(i32x4.extract_lane(mixed, 0) + i32x4.extract_lane(mixed, 1) + i32x4.extract_lane(mixed, 2));
  const slot = 4 * i32(hash >> (32 - RECENT_BITS));
  const isKnown = i32x4.all_true(f32x4.eq(recent.vector(slot), corner));
  recent.setVector(slot, corner);
  return !isKnown;
}

/**
 * As `farthestPoint`, for the corners and centres of the triangles in the tree `from`, and for `density` more points on
 * each unit of their area. Corners alone would miss a hole's walls, whose corners all lie on the other surface.
 * A triangle that both meshes have is marked in `shared`, and passed over as one of `fromShared` on the way back.
 */
export function farthestFace(
  tree: View<f32>,
  shared: View<u8>,
  from: View<f32>,
  fromShared: View<u8>,
  placement: View<f32>,
  density: f32,
  floor: f32,
  limit: f32,
): f32 {
  let greatest = floor * floor;
  const recent = array<f32>(4 << RECENT_BITS).fillBytes(0xff, 4 << RECENT_BITS);
  forgetLatest();
  for (let face = 0; face < faceCountOf(from) && greatest <= limit * limit; face++) {
    if (fromShared[face] !== 0) continue;
    const triangle = trianglesOf(from).from(face * TRIANGLE);
    const a = placed(placement, triangle.vector(0));
    const b = placed(placement, triangle.vector(4));
    const c = placed(placement, triangle.vector(8));
    greatest = widened(tree, scaled(f32x4.add(f32x4.add(a, b), c), 1.0 / 3), greatest, limit);
    if (isLatest(tree, a, b, c, greatest)) {
      shared[latestFace] = 1;
      continue;
    }
    if (liesOnLatest(tree, a, b, c, greatest)) continue;
    if (isFresh(recent, a)) greatest = widened(tree, a, greatest, limit);
    if (isFresh(recent, b)) greatest = widened(tree, b, greatest, limit);
    if (isFresh(recent, c)) greatest = widened(tree, c, greatest, limit);
    for (let k = i32(density * areaOf(triangle)); k > 0; k--)
      greatest = widened(tree, placed(placement, pointAt(triangle, spreadShares(k))), greatest, limit);
  }
  return sqrt(greatest);
}

/** The mean distance of the placed points from the mesh, each counted as at most `cap`. It stops once past `limit`. */
export function meanGap(
  tree: View<f32>,
  points: View<f32>,
  count: i32,
  placement: View<f32>,
  cap: f32,
  limit: f32,
): f32 {
  let total: f32 = 0;
  forgetLatest();
  for (let k = 0; k < count && total <= limit * f32(count); k++) {
    const offset = offsetFromMesh(tree, placed(placement, points.vector(3 * k)), 0, cap * cap);
    total += min(cap, sqrt(dot3(offset, offset)));
  }
  return total / f32(count);
}

/** Three vectors for each point: where it is placed, its offset from the mesh, and the unscaled normal there. */
export function nearestPoints(tree: View<f32>, points: View<f32>, count: i32, placement: View<f32>): View<f32> {
  const result = array<f32>(TRIANGLE * count);
  forgetLatest();
  for (let k = 0; k < count; k++) {
    const point = placed(placement, points.vector(3 * k));
    result.setVector(TRIANGLE * k, point);
    result.setVector(TRIANGLE * k + 4, offsetFromMesh(tree, point, 0, Infinity));
    const face = trianglesOf(tree).from(latestFace * TRIANGLE);
    result.setVector(
      TRIANGLE * k + 8,
      cross(f32x4.sub(face.vector(4), face.vector(0)), f32x4.sub(face.vector(8), face.vector(0))),
    );
  }
  return result;
}
