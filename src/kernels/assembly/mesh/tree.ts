// A balanced tree of boxes over a mesh's triangles, and a point's distance from its parts.
import { array, mark, release, View } from '../memory';
import { cornerAt, cross, dot3, scaled } from './triangle';

export const LEAF_FACES = 4;
/** A tree is one block of floats: a header, two vectors for each node's box, three for each triangle, and their numbers. */
const HEADER = 4;
export const BOX = 8;
export const TRIANGLE = 12;
export const TINY: f32 = 1e-30;
/** The widest axis of a node is told from this many of its triangles. */
const AXIS_SAMPLE = 32;
export const STACK = changetype<View<i32>>(memory.data(4 * 64));

export function leavesOf(tree: View<f32>): i32 {
  return changetype<View<i32>>(tree)[1];
}

export function faceCountOf(tree: View<f32>): i32 {
  return changetype<View<i32>>(tree)[2];
}

export function boxesOf(tree: View<f32>): View<f32> {
  return tree.from(HEADER);
}

export function trianglesOf(tree: View<f32>): View<f32> {
  return tree.from(HEADER + 2 * leavesOf(tree) * BOX);
}

/** The mesh's number for each of the tree's triangles. */
export function orderOf(tree: View<f32>): View<i32> {
  return changetype<View<i32>>(trianglesOf(tree).from(faceCountOf(tree) * TRIANGLE));
}

/**
 * Moves the records that are below `pivot` in one lane to the front, and counts them. Which are cannot be foreseen, so
 * every record is swapped and no branch depends on it (Lomuto's partition).
 */
function gatherBelow(records: View<f32>, count: i32, lane: i32, pivot: f32): i32 {
  let below = 0;
  for (let k = 0; k < count; k++) {
    const isBelow = i32(records[4 * k + lane] < pivot);
    const record = records.vector(4 * k);
    records.setVector(4 * k, records.vector(4 * below));
    records.setVector(4 * below, record);
    below += isBelow;
  }
  return below;
}

/** The least float above `value`. */
function nextAbove(value: f32): f32 {
  return reinterpret<f32>(reinterpret<i32>(abs(value)) + select(-1, 1, value < 0)) * select<f32>(-1, 1, value < 0);
}

/** Puts the `rank` records that are least in one lane before the rest (quickselect). */
function partition(records: View<f32>, count: i32, rank: i32, lane: i32): void {
  for (let low = 0, high = count; low < rank && rank < high; ) {
    const rest = records.from(4 * low);
    const quarter = (high - low) >> 2;
    const a = rest[4 * quarter + lane];
    const b = records[4 * rank + lane];
    const pivot = max(min(a, b), min(max(a, b), records[4 * (high - 1 - quarter) + lane]));
    const below = gatherBelow(rest, high - low, lane, pivot);
    // The faces of a flat wall tie by the thousand, so all that equal a least pivot are set aside at once.
    if (below === 0) low += max(1, gatherBelow(rest, high - low, lane, nextAbove(pivot)));
    else if (low + below > rank) high = low + below;
    else low += below;
  }
}

/** Halves the records along their widest axis, again and again. `room` is how many the node's leaves could hold. */
function sortFaces(records: View<f32>, count: i32, room: i32): void {
  if (room <= LEAF_FACES) return;
  const half = room / 2;
  if (count <= half) {
    sortFaces(records, count, half);
    return;
  }
  let low = records.vector(0);
  let high = low;
  for (let k = 1; k < count; k += 1 + count / AXIS_SAMPLE) {
    low = f32x4.pmin(low, records.vector(4 * k));
    high = f32x4.pmax(high, records.vector(4 * k));
  }
  const x = f32x4.extract_lane(high, 0) - f32x4.extract_lane(low, 0);
  const y = f32x4.extract_lane(high, 1) - f32x4.extract_lane(low, 1);
  const z = f32x4.extract_lane(high, 2) - f32x4.extract_lane(low, 2);
  partition(records, count, half, x >= max(y, z) ? 0 : y >= z ? 1 : 2);
  sortFaces(records, half, half);
  sortFaces(records.from(4 * half), count - half, half);
}

/** The faces in the order of the leaves. A record is twice the middle of a face's box, and then its number. */
function leafOrder(positions: View<f32>, indices: View<i32>, faceCount: i32, room: i32): View<i32> {
  const records = array<f32>(4 * faceCount);
  for (let face = 0; face < faceCount; face++) {
    const a = cornerAt(positions, indices, 3 * face);
    const b = cornerAt(positions, indices, 3 * face + 1);
    const c = cornerAt(positions, indices, 3 * face + 2);
    records.setVector(
      4 * face,
      i32x4.replace_lane(f32x4.add(f32x4.pmax(a, f32x4.pmax(b, c)), f32x4.pmin(a, f32x4.pmin(b, c))), 3, face),
    );
  }
  sortFaces(records, faceCount, room);
  const order = array<i32>(faceCount);
  for (let face = 0; face < faceCount; face++) order[face] = changetype<View<i32>>(records)[4 * face + 3];
  return order;
}

/** The header is integers: the block's length in floats, the number of leaves, and the number of faces. */
export function buildTree(positions: View<f32>, indices: View<i32>, faceCount: i32): View<f32> {
  const leaves = 1 << (32 - clz((faceCount - 1) / LEAF_FACES));
  const length = HEADER + 2 * leaves * BOX + faceCount * (TRIANGLE + 1);
  const tree = array<f32>(length);
  const header = changetype<View<i32>>(tree);
  header[0] = length;
  header[1] = leaves;
  header[2] = faceCount;
  const boxes = boxesOf(tree);
  const triangles = trianglesOf(tree);
  const start = mark();
  const order = leafOrder(positions, indices, faceCount, leaves * LEAF_FACES);
  memory.copy(changetype<usize>(orderOf(tree)), changetype<usize>(order), usize(faceCount) << 2);
  for (let leaf = 0; leaf < leaves; leaf++) {
    let low = f32x4.splat(Infinity);
    let high = f32x4.splat(-Infinity);
    for (let corner = 3 * leaf * LEAF_FACES; corner < 3 * min(faceCount, (leaf + 1) * LEAF_FACES); corner++) {
      const point = f32x4.replace_lane(cornerAt(positions, indices, 3 * order[corner / 3] + (corner % 3)), 3, 0);
      triangles.setVector(4 * corner, point);
      low = f32x4.pmin(low, point);
      high = f32x4.pmax(high, point);
    }
    boxes.setVector((leaves + leaf) * BOX, low);
    boxes.setVector((leaves + leaf) * BOX + 4, high);
  }
  for (let node = leaves - 1; node > 0; node--) {
    const children = boxes.from(2 * node * BOX);
    boxes.setVector(node * BOX, f32x4.pmin(children.vector(0), children.vector(BOX)));
    boxes.setVector(node * BOX + 4, f32x4.pmax(children.vector(4), children.vector(BOX + 4)));
  }
  release(start);
  return tree;
}

export function squaredGapToBox(box: View<f32>, point: v128): f32 {
  const gap = f32x4.pmax(f32x4.pmax(f32x4.sub(box.vector(0), point), f32x4.sub(point, box.vector(4))), f32x4.splat(0));
  return dot3(gap, gap);
}

/** `offset` is the point's from the start of `edge`. */
function offsetFromEdge(offset: v128, edge: v128): v128 {
  const share = f32x4.splat(dot3(offset, edge) / (dot3(edge, edge) + TINY));
  return f32x4.sub(offset, f32x4.mul(edge, f32x4.pmax(f32x4.pmin(share, f32x4.splat(1)), f32x4.splat(0))));
}

function shorter(a: v128, b: v128): v128 {
  return dot3(a, a) <= dot3(b, b) ? a : b;
}

/** The point, less its nearest point on the triangle. */
export function offsetFromTriangle(triangle: View<f32>, point: v128): v128 {
  const ab = f32x4.sub(triangle.vector(4), triangle.vector(0));
  const bc = f32x4.sub(triangle.vector(8), triangle.vector(4));
  const ca = f32x4.sub(triangle.vector(0), triangle.vector(8));
  const fromA = f32x4.sub(point, triangle.vector(0));
  const fromB = f32x4.sub(point, triangle.vector(4));
  const fromC = f32x4.sub(point, triangle.vector(8));
  const normal = cross(ab, bc);
  if (dot3(cross(ab, fromA), normal) > 0 && dot3(cross(bc, fromB), normal) > 0 && dot3(cross(ca, fromC), normal) > 0) {
    return scaled(normal, dot3(fromA, normal) / (dot3(normal, normal) + TINY));
  }
  return shorter(shorter(offsetFromEdge(fromA, ab), offsetFromEdge(fromB, bc)), offsetFromEdge(fromC, ca));
}

/** A quick test that spares most triangles the exact one: whether its box or its plane is past a squared distance. */
export function isBeyond(triangle: View<f32>, point: v128, squared: f32): bool {
  const a = f32x4.sub(triangle.vector(0), point);
  const b = f32x4.sub(triangle.vector(4), point);
  const c = f32x4.sub(triangle.vector(8), point);
  const gap = f32x4.pmax(
    f32x4.pmax(f32x4.pmin(a, f32x4.pmin(b, c)), f32x4.neg(f32x4.pmax(a, f32x4.pmax(b, c)))),
    f32x4.splat(0),
  );
  if (dot3(gap, gap) >= squared) return true;
  const normal = cross(f32x4.sub(b, a), f32x4.sub(c, a));
  const height = dot3(a, normal);
  return height * height > squared * dot3(normal, normal);
}

/** Stacks a node's children so that the nearer comes off first, and gives the stack's new size. */
export function pushChildren(boxes: View<f32>, node: i32, point: v128, size: i32): i32 {
  const nearer = i32(
    squaredGapToBox(boxes.from((2 * node + 1) * BOX), point) < squaredGapToBox(boxes.from(2 * node * BOX), point),
  );
  STACK[size] = 2 * node + 1 - nearer;
  STACK[size + 1] = 2 * node + nearer;
  return size + 2;
}
