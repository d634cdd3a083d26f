// Finds the places on one mesh that tessellation and rounding cannot carry onto another.
import { array, View } from '../memory';
import {
  AREA,
  areaOf,
  areParallel,
  cornerShares,
  edgeWeights,
  integers,
  isFlat,
  largestOfThree,
  NORMAL,
  PATCH,
  PROBED,
  perEdge,
  pointAt,
  RISE,
  rowOf,
  SPREAD,
  sharesOf,
  spreadShares,
  TILT,
  tiltOf,
  WIDEST,
  WIDTH,
} from './chord-table';
import { forgetLatest, isLatest, liesOnLatest, offsetFromMesh, placed, turned } from './nearest';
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
import { cross, dot3, norm, scaled } from './triangle';

/** Beside every corner and centre, this many points are spread over the area. */
const SAMPLES: f32 = 4096;
/** In radians, for the error of the pose. */
const LEAST_TILT: f32 = 0.02;
const PARALLEL: f32 = 1e-3;
/** A piece is three corners, and its distance from the other mesh in the last one's fourth lane. */
const PIECE = 12;

// The two meshes, and how the first is laid on the second.
let fromTree = changetype<View<f32>>(0);
let fromTable = changetype<View<f32>>(0);
let tree = changetype<View<f32>>(0);
let table = changetype<View<f32>>(0);
let placement = changetype<View<f32>>(0);
let scale: f32 = 1;
let slack: f32 = 0;
/** Exporters put a vertex of a curved face up to this far from it, but not much farther than its chords. */
let wobble: f32 = 0;
/** The triangle that explained the last probe, and is likely to explain the next. */
let latest = 0;

function begin(
  ownTree: View<f32>,
  ownTable: View<f32>,
  otherTree: View<f32>,
  otherTable: View<f32>,
  pose: View<f32>,
  allowed: View<f32>,
): void {
  fromTree = ownTree;
  fromTable = ownTable;
  tree = otherTree;
  table = otherTable;
  placement = pose;
  scale = norm(pose.vector(0));
  slack = allowed[0];
  wobble = allowed[1];
  latest = 0;
  forgetLatest();
}

/** Chords explain no gap between two such faces, whatever fillets adjoin them. */
function areFlatAndParallel(own: View<f32>, other: View<f32>, normal: v128): bool {
  return isFlat(own, slack) && isFlat(other, slack) && norm(cross(normal, perEdge(other, NORMAL))) < PARALLEL;
}

/** Whether a triangle faces as the probe does, and is as near as its allowances and the probe's own permit. */
function explains(face: i32, own: View<f32>, point: v128, normal: v128, tilt: f32, rise: f32, spread: f32): bool {
  const row = rowOf(table, face);
  if (!areParallel(normal, perEdge(row, NORMAL), tilt + tiltOf(row, slack))) return false;
  const triangle = trianglesOf(tree).from(face * TRIANGLE);
  const offset = offsetFromTriangle(triangle, point);
  const squared = dot3(offset, offset);
  if (squared <= slack * slack) return true;
  const height = abs(dot3(offset, perEdge(row, NORMAL)));
  if (height > slack && areFlatAndParallel(own, row, normal)) return false;
  const weights = edgeWeights(sharesOf(triangle, f32x4.sub(point, offset)));
  const aside = sqrt(max<f32>(0, squared - height * height));
  const curved = min(wobble, 2 * max(scale * largestOfThree(own.from(SPREAD)), largestOfThree(row.from(SPREAD))));
  return (
    aside <= spread + max(curved, dot3(weights, perEdge(row, SPREAD))) &&
    height <= rise + max(curved, dot3(weights, perEdge(row, RISE))) + aside * row[TILT]
  );
}

/** Whether any triangle explains a point of `face`. A corner lies on the true surface, and has no allowance of its own. */
function isExplained(face: i32, shares: v128, isCorner: bool): bool {
  const row = rowOf(fromTable, face);
  const point = placed(placement, pointAt(trianglesOf(fromTree).from(face * TRIANGLE), shares));
  const normal = scaled(turned(placement, perEdge(row, NORMAL)), 1 / scale);
  const tilt = LEAST_TILT + tiltOf(row, slack / scale);
  const ownSpread = isCorner ? f32(0) : row[WIDEST];
  const isSliver = row[WIDTH] < ownSpread;
  const rise = slack + scale * (isSliver ? ownSpread : dot3(edgeWeights(shares), perEdge(row, RISE)));
  const spread = max(rise, slack + scale * ownSpread);
  if (explains(latest, row, point, normal, tilt, rise, spread)) return true;

  const leaves = leavesOf(tree);
  const faceCount = faceCountOf(tree);
  const boxes = boxesOf(tree);
  const reaches = rowOf(table, faceCount);
  STACK[0] = 1;
  for (let size = 1; size > 0; ) {
    const node = STACK[--size];
    const reach = rise + spread + 2 * wobble + reaches[node];
    if (squaredGapToBox(boxes.from(node * BOX), point) > reach * reach) continue;
    if (node < leaves) {
      size = pushChildren(boxes, node, point, size);
      continue;
    }
    for (let other = (node - leaves) * LEAF_FACES; other < min(faceCount, (node - leaves + 1) * LEAF_FACES); other++) {
      if (isBeyond(trianglesOf(tree).from(other * TRIANGLE), point, reach * reach)) continue;
      if (!explains(other, row, point, normal, tilt, rise, spread)) continue;
      latest = other;
      return true;
    }
  }
  return false;
}

function fitsAtCorner(face: i32, corner: i32): bool {
  return (
    (integers(rowOf(fromTable, face))[PROBED] & (1 << corner)) === 0 || isExplained(face, cornerShares(corner), true)
  );
}

function fits(face: i32): bool {
  const samples = 1 + i32((SAMPLES * areaOf(trianglesOf(fromTree).from(face * TRIANGLE))) / fromTable[AREA]);
  for (let k = 0; k < samples; k++) if (!isExplained(face, spreadShares(k), false)) return false;
  return fitsAtCorner(face, 0) && fitsAtCorner(face, 1) && fitsAtCorner(face, 2);
}

/**
 * A triangle of the placed mesh that is not on the other within their chord tables' allowances or −1. `allowed` holds the slack and the wobble.
 * It tries them from `first` on, and round again, so that an earlier misfit can be tried before the rest.
 */
export function firstMisfit(
  ownTree: View<f32>,
  ownTable: View<f32>,
  otherTree: View<f32>,
  otherTable: View<f32>,
  pose: View<f32>,
  allowed: View<f32>,
  first: i32,
): i32 {
  begin(ownTree, ownTable, otherTree, otherTable, pose, allowed);
  const faceCount = faceCountOf(ownTree);
  for (let step = 0; step < faceCount; step++) if (!fits((first + step) % faceCount)) return (first + step) % faceCount;
  return -1;
}

let pieces = changetype<View<f32>>(0);
let pieceCount = 0;
let mostPieces = 0;
let longestPiece: f32 = 0;
let movedPatches = changetype<View<u8>>(0);

function addPiece(a: v128, b: v128, c: v128, distance: f32): void {
  if (pieceCount === mostPieces) return;
  const piece = pieces.from(PIECE * pieceCount++);
  piece.setVector(0, a);
  piece.setVector(4, b);
  piece.setVector(8, f32x4.replace_lane(c, 3, distance));
}

/** A corner may be off the other mesh where no piece's centre is. It becomes a piece with no area. */
function addCorners(face: i32): void {
  for (let corner = 0; corner < 3; corner++) {
    if (fitsAtCorner(face, corner)) continue;
    const point = placed(placement, trianglesOf(fromTree).vector(face * TRIANGLE + 4 * corner));
    const distance = norm(offsetFromMesh(tree, point, 0, Infinity));
    if (distance > slack) addPiece(point, point, point, distance);
  }
}

/** Whether the other mesh has this very triangle, as a revision has most. */
function isShared(face: i32): bool {
  const triangle = trianglesOf(fromTree).from(face * TRIANGLE);
  const a = placed(placement, triangle.vector(0));
  const b = placed(placement, triangle.vector(4));
  const c = placed(placement, triangle.vector(8));
  offsetFromMesh(tree, scaled(f32x4.add(f32x4.add(a, b), c), 1.0 / 3), slack * slack, slack * slack * 4);
  return isLatest(tree, a, b, c, slack * slack);
}

/** Halves a part of a face, given by its corners' shares, until each piece is short or lies on one triangle. */
function cutUp(face: i32, a: v128, b: v128, c: v128): void {
  const triangle = trianglesOf(fromTree).from(face * TRIANGLE);
  const p = placed(placement, pointAt(triangle, a));
  const q = placed(placement, pointAt(triangle, b));
  const r = placed(placement, pointAt(triangle, c));
  const centre = scaled(f32x4.add(f32x4.add(p, q), r), 1.0 / 3);
  const offset = offsetFromMesh(tree, centre, slack * slack, Infinity);
  if (liesOnLatest(tree, p, q, r, slack * slack)) return;
  const pq = norm(f32x4.sub(p, q));
  const qr = norm(f32x4.sub(q, r));
  const rp = norm(f32x4.sub(r, p));
  if (max(pq, max(qr, rp)) > longestPiece) {
    const first = pq >= max(qr, rp) ? a : qr >= rp ? b : c;
    const second = pq >= max(qr, rp) ? b : qr >= rp ? c : a;
    const middle = scaled(f32x4.add(first, second), 0.5);
    const apex = pq >= max(qr, rp) ? c : qr >= rp ? a : b;
    cutUp(face, first, middle, apex);
    cutUp(face, middle, second, apex);
    return;
  }
  if (norm(offset) <= slack) return;
  const hasMoved = movedPatches[integers(rowOf(fromTable, face))[PATCH]] !== 0;
  if (!hasMoved && isExplained(face, scaled(f32x4.add(f32x4.add(a, b), c), 1.0 / 3), false)) return;
  addPiece(p, q, r, norm(offset));
}

/**
 * The pieces, no longer than `longest`, of the placed mesh that are not on the other. The block starts with four floats,
 * of which the first is their number, up to `most`. In a patch that `moved` marks, every distance past the slack counts.
 */
export function changedPieces(
  ownTree: View<f32>,
  ownTable: View<f32>,
  otherTree: View<f32>,
  otherTable: View<f32>,
  pose: View<f32>,
  allowed: View<f32>,
  moved: View<u8>,
  longest: f32,
  most: i32,
): View<f32> {
  begin(ownTree, ownTable, otherTree, otherTable, pose, allowed);
  const block = array<f32>(4 + PIECE * most);
  pieces = block.from(4);
  pieceCount = 0;
  mostPieces = most;
  longestPiece = longest;
  movedPatches = moved;
  for (let face = 0; face < faceCountOf(ownTree); face++) {
    if (isShared(face)) continue;
    cutUp(face, cornerShares(0), cornerShares(1), cornerShares(2));
    addCorners(face);
  }
  block[0] = f32(pieceCount);
  return block;
}
