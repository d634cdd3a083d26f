// A hinge is two triangles that share an edge. Its key hashes their four other sides, as shares of that edge, so no pose,
// scale, hand or order of corners changes it. One triangle has too few shapes: two large meshes would share most.
import { array, mark, release, View, zeros } from '../memory';
import { cornerAt, cross, dot3, rotated, squaredLengths } from '../mesh/triangle';

const NO_KEY: u32 = 0xffffffff;
/** Seven bits of a squared ratio stay, so a length counts to about 0.3%. More would not outlast float32's rounding. */
const DROPPED_BITS = 16;
/** Ratios such as 1 and 2 are common, and must not lie where two steps meet. */
const STEP_OFFSET = 0x61c8;
/** In a sliver thinner than this, as a ratio of squared sides, the short side is mostly rounding. */
const SLIVER: f32 = 1.0 / 65536;

/** Wellons's lowbias32. */
function mixed(values: v128): v128 {
  let bits = i32x4.mul(v128.xor(values, i32x4.shr_u(values, 16)), i32x4.splat(0x7feb352d));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x846ca68b));
  return v128.xor(bits, i32x4.shr_u(bits, 16));
}

/** A float's leading bits are its logarithm, near enough. */
function steps(ratios: v128): v128 {
  return i32x4.shr_u(i32x4.add(ratios, i32x4.splat(STEP_OFFSET)), DROPPED_BITS);
}

/** A hash of the face as each of its edges sees it, or zeros for a sliver. */
function halfKeys(positions: View<f32>, indices: View<i32>, corner: i32): v128 {
  const a = cornerAt(positions, indices, corner);
  const b = cornerAt(positions, indices, corner + 1);
  const c = cornerAt(positions, indices, corner + 2);
  const own = squaredLengths(f32x4.sub(b, a), f32x4.sub(c, b), f32x4.sub(a, c));
  const longer = f32x4.pmax(rotated(own), rotated(rotated(own)));
  const shorter = f32x4.pmin(rotated(own), rotated(rotated(own)));
  const isSound = f32x4.gt(f32x4.pmin(own, shorter), f32x4.mul(f32x4.pmax(own, longer), f32x4.splat(SLIVER)));
  const both = v128.or(i32x4.shl(steps(f32x4.div(longer, own)), 16), steps(f32x4.div(shorter, own)));
  return v128.and(mixed(both), isSound);
}

/** The key of each hinge, at the first of its two half-edges. Every other half-edge has all bits set. */
export function hingeKeys(positions: View<f32>, indices: View<i32>, faceCount: i32, partners: View<i32>): View<u32> {
  const count = 3 * faceCount;
  const keys = array<u32>(count);
  const start = mark();
  // A partner's negative code reads one of the zeros in front.
  const halves = array<u32>(count + 4)
    .fillBytes(0, 4)
    .from(4);
  for (let corner = 0; corner < count; corner += 3) halves.setVector(corner, halfKeys(positions, indices, corner));
  for (let edge = 0; edge < count; edge++) keys[edge] = halves[partners[edge]];
  let edges = i32x4(0, 1, 2, 3);
  for (let edge = 0; edge < count; edge += 4) {
    const own = halves.vector(edge);
    const other = keys.vector(edge);
    const isSliver = i32x4.eq(i32x4.min_u(own, other), i32x4.splat(0));
    const isUnused = v128.or(isSliver, i32x4.lt_s(partners.vector(edge), edges));
    keys.setVector(edge, v128.or(mixed(i32x4.add(own, other)), isUnused));
    edges = i32x4.add(edges, i32x4.splat(4));
  }
  release(start);
  return keys;
}

/** The `wanted` least distinct keys in rising order, after their count. */
export function leastKeys(keys: View<u32>, count: i32, wanted: i32): View<u32> {
  const result = array<u32>(wanted + 2);
  const least = result.from(1);
  let size = 0;
  let ceiling = NO_KEY;
  for (let at = 0; at < count; at++) {
    // Few keys are below the ceiling, so they are looked for four at a time.
    let below = 0;
    for (; at < count; at += 4) {
      below = i32x4.bitmask(i32x4.lt_u(keys.vector(at), i32x4.splat(ceiling)));
      if (below !== 0) break;
    }
    at += ctz(below);
    if (at >= count) break;
    const key = keys[at];
    let place = 0;
    for (let span = size; span > 0; span >>= 1) place += ((span + 1) >> 1) & -i32(least[place + (span >> 1)] < key);
    if (place < size && least[place] === key) continue;
    let last = size;
    for (; last - 4 >= place; last -= 4) least.setVector(last - 3, least.vector(last - 4));
    for (; last > place; last--) least[last] = least[last - 1];
    least[place] = key;
    size = min(size + 1, wanted);
    if (size === wanted) ceiling = least[size - 1];
  }
  result[0] = size;
  return result;
}

/** Where each group's faces start, and the end. `groups` numbers the vertices. */
export function groupStarts(indices: View<i32>, faceCount: i32, groups: View<i32>, groupCount: i32): View<i32> {
  const starts = zeros<i32>(groupCount + 1);
  for (let face = 0; face < faceCount; face++) starts[groups[indices[3 * face]] + 1] += 1;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  return starts;
}

/** The faces' vertices and then their keys, three of each for a face, sorted by group. It uses `starts` up. */
export function sortByGroup(
  indices: View<i32>,
  keys: View<i32>,
  faceCount: i32,
  groups: View<i32>,
  starts: View<i32>,
): View<i32> {
  const sorted = array<i32>(6 * faceCount);
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    const group = groups[indices[corner]];
    const target = sorted.from(3 * starts[group]);
    starts[group] += 1;
    for (let k = 0; k < 3; k++) {
      target[k] = indices[corner + k];
      target[3 * faceCount + k] = keys[corner + k];
    }
  }
  return sorted;
}

/** The volume that faces enclose as seen from `centre`, and the distance of their farthest corner from it. */
export function volumeAndReach(positions: View<f32>, indices: View<i32>, faceCount: i32, centre: View<f32>): View<f64> {
  const origin = centre.vector(0);
  let volume: f64 = 0;
  let farthest = f32x4.splat(0);
  for (let corner = 0; corner < 3 * faceCount; corner += 3) {
    const a = f32x4.sub(cornerAt(positions, indices, corner), origin);
    const b = f32x4.sub(cornerAt(positions, indices, corner + 1), origin);
    const c = f32x4.sub(cornerAt(positions, indices, corner + 2), origin);
    volume += dot3(cross(f32x4.sub(b, a), f32x4.sub(c, a)), a);
    farthest = f32x4.pmax(farthest, squaredLengths(a, b, c));
  }
  farthest = f32x4.pmax(farthest, f32x4.pmax(rotated(farthest), rotated(rotated(farthest))));
  const result = array<f64>(2);
  result[0] = volume / 6;
  result[1] = sqrt(f32x4.extract_lane(farthest, 0));
  return result;
}
