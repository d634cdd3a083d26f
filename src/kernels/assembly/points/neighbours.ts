// The sixteen nearest points of every point. A k-d split makes leaves of sixteen, and each search keeps its best in four
// vectors, so that taking a point in needs no branch.
import { dot, splatAt } from '../lanes';
import { array, mark, release, View } from '../memory';
import { storeApart } from '../mesh/sample';

/** A point counts as its own first neighbour. */
export const NEIGHBOURS = 16;
const LEAF = 16;
/** A neighbour's key is the leading bits of its squared distance, and then its number. */
const NUMBER_MASK = 0xffff;
const FAR: f32 = 1e15;
/** Covers the bits of a distance that a key drops. */
const KEY_MARGIN: f32 = 1.01;

/** Moves the records (x, y, z, number) so that those before `middle` are the least along `axis`. Hoare's selection. */
function selectAlong(records: View<f32>, axis: i32, first: i32, last: i32, middle: i32): void {
  while (first < last) {
    const pivot = records[4 * middle + axis];
    let left = first;
    let right = last;
    while (left <= right) {
      while (records[4 * left + axis] < pivot) left++;
      while (records[4 * right + axis] > pivot) right--;
      if (left > right) break;
      const spare = records.vector(4 * left);
      records.setVector(4 * left++, records.vector(4 * right));
      records.setVector(4 * right--, spare);
    }
    if (right < middle) first = left;
    if (middle < left) last = right;
  }
}

/** Splits down to leaves, and writes each leaf's box into six arrays of `stride`: low x, y, z, and then high. */
function split(records: View<f32>, start: i32, end: i32, boxes: View<f32>, stride: i32): void {
  let low = records.vector(4 * start);
  let high = low;
  for (let at = start + 1; at < end; at++) {
    low = f32x4.pmin(low, records.vector(4 * at));
    high = f32x4.pmax(high, records.vector(4 * at));
  }
  if (end - start <= LEAF) {
    storeApart(boxes.from(start / LEAF), stride, low);
    storeApart(boxes.from(3 * stride + start / LEAF), stride, high);
    return;
  }
  const sides = f32x4.sub(high, low);
  const x = f32x4.extract_lane(sides, 0);
  const y = f32x4.extract_lane(sides, 1);
  const z = f32x4.extract_lane(sides, 2);
  // Whole pairs of leaves go left, so that a leaf and the one beside it are siblings.
  const middle = start + (end - start <= 2 * LEAF ? LEAF : 2 * LEAF * ((end - start + 4 * LEAF - 1) / (4 * LEAF)));
  selectAlong(records, x > y && x > z ? 0 : y > z ? 1 : 2, start, end - 1, middle);
  split(records, start, middle, boxes, stride);
  split(records, middle, end, boxes, stride);
}

/** The squared gaps between four boxes and the box whose corners are `low` and `high`, each with the given stride. */
function boxGaps(boxes: View<f32>, stride: i32, low: View<f32>, high: View<f32>, step: i32): v128 {
  let total = f32x4.splat(0);
  for (let axis = 0; axis < 3; axis++) {
    const below = f32x4.sub(boxes.vector(axis * stride), splatAt(high, axis * step));
    const above = f32x4.sub(splatAt(low, axis * step), boxes.vector((3 + axis) * stride));
    const gap = f32x4.pmax(f32x4.pmax(below, above), f32x4.splat(0));
    total = f32x4.add(total, f32x4.mul(gap, gap));
  }
  return total;
}

function inserted(before: v128, own: v128, key: v128): v128 {
  return i32x4.min_s(own, i32x4.max_s(v128.shuffle<i32>(before, own, 3, 4, 5, 6), key));
}

/** Merges the points of some leaves into the rising keys of `best`. A leaf is four arrays: x, y, z and the numbers. */
function searchLeaves(
  leaves: View<f32>,
  chosen: View<i32>,
  count: i32,
  point: View<f32>,
  best: View<i32>,
  found: View<i32>,
): void {
  const x = splatAt(point, 0);
  const y = splatAt(point, LEAF);
  const z = splatAt(point, 2 * LEAF);
  let a = best.vector(0);
  let b = best.vector(4);
  let c = best.vector(8);
  let d = best.vector(12);
  for (let place = 0; place < count; place++) {
    const leaf = leaves.from(4 * LEAF * chosen[place]);
    const worst = v128.shuffle<i32>(d, d, 3, 3, 3, 3);
    let nearer = 0;
    for (let k = 0; k < LEAF; k += 4) {
      const dx = f32x4.sub(leaf.vector(k), x);
      const dy = f32x4.sub(leaf.vector(LEAF + k), y);
      const dz = f32x4.sub(leaf.vector(2 * LEAF + k), z);
      const keys = v128.or(
        v128.andnot(dot(dx, dy, dz, dx, dy, dz), i32x4.splat(NUMBER_MASK)),
        leaf.vector(3 * LEAF + k),
      );
      found.setVector(k, keys);
      nearer |= i32x4.bitmask(i32x4.lt_s(keys, worst)) << k;
    }
    for (; nearer !== 0; nearer &= nearer - 1) {
      const key = i32x4.splat(found[ctz(nearer)]);
      d = inserted(c, d, key);
      c = inserted(b, c, key);
      b = inserted(a, b, key);
      a = inserted(i32x4.splat(0), a, key);
    }
  }
  best.setVector(0, a);
  best.setVector(4, b);
  best.setVector(8, c);
  best.setVector(12, d);
}

function reachOf(best: View<i32>): f32 {
  return KEY_MARGIN * reinterpret<f32>(best[NEIGHBOURS - 1]);
}

/** For 16 to 65,536 points with coordinates of about 1: each one's neighbours, the nearest first. */
export function pointNeighbours(positions: View<f32>, count: i32): View<i32> {
  const neighbours = array<i32>(NEIGHBOURS * count);
  const start = mark();
  const leafCount = (count + LEAF - 1) / LEAF;
  const stride = (leafCount + 4) & ~3;
  const records = array<f32>(4 * count);
  for (let point = 0; point < count; point++)
    records.setVector(4 * point, f32x4.replace_lane(positions.vector(3 * point), 3, f32(point)));
  const boxes = array<f32>(6 * stride);
  for (let at = 0; at < 6 * stride; at++) boxes[at] = FAR;
  split(records, 0, count, boxes, stride);
  const leaves = array<f32>(4 * LEAF * stride);
  for (let at = 0; at < LEAF * stride; at++) {
    const target = leaves.from(4 * LEAF * (at / LEAF) + (at % LEAF));
    storeApart(target, LEAF, at < count ? records.vector(4 * at) : f32x4.splat(FAR));
    target[3 * LEAF] = reinterpret<f32>(at < count ? i32(records[4 * at + 3]) : 0);
  }

  const found = array<i32>(LEAF);
  const near = array<i32>(stride);
  const nearBoxes = array<f32>(6 * stride);
  const chosen = array<i32>(stride + 4);
  for (let leaf = 0; leaf < leafCount; leaf++) {
    const size = min(LEAF, count - LEAF * leaf);
    const sibling = (leaf ^ 1) < leafCount ? leaf ^ 1 : leaf > 0 ? leaf - 1 : 1;
    chosen[0] = leaf;
    chosen[1] = sibling;
    let reach: f32 = 0;
    for (let k = 0; k < size; k++) {
      const best = neighbours.from(NEIGHBOURS * i32(records[4 * (LEAF * leaf + k) + 3])).fillBytes(0x7f, NEIGHBOURS);
      searchLeaves(leaves, chosen, 2, leaves.from(4 * LEAF * leaf + k), best, found);
      reach = max(reach, reachOf(best));
    }
    let nearCount = 0;
    for (let other = 0; other < leafCount; other += 4) {
      const gaps = boxGaps(boxes.from(other), stride, boxes.from(leaf), boxes.from(3 * stride + leaf), stride);
      for (let mask = i32x4.bitmask(f32x4.le(gaps, f32x4.splat(reach))); mask !== 0; mask &= mask - 1) {
        const own = other + ctz(mask);
        if (own === leaf || own === sibling) continue;
        for (let side = 0; side < 6; side++) nearBoxes[side * stride + nearCount] = boxes[side * stride + own];
        near[nearCount++] = own;
      }
    }
    for (let k = 0; k < size; k++) {
      const point = leaves.from(4 * LEAF * leaf + k);
      const best = neighbours.from(NEIGHBOURS * i32(records[4 * (LEAF * leaf + k) + 3]));
      let chosenCount = 0;
      for (let place = 0; place < nearCount; place += 4) {
        const gaps = boxGaps(nearBoxes.from(place), stride, point, point, LEAF);
        const mask = i32x4.bitmask(f32x4.le(gaps, f32x4.splat(reachOf(best)))) & ((1 << min(4, nearCount - place)) - 1);
        for (let lane = 0; lane < 4; lane++) {
          chosen[chosenCount] = near[place + lane];
          chosenCount += (mask >> lane) & 1;
        }
      }
      searchLeaves(leaves, chosen, chosenCount, point, best, found);
    }
  }
  for (let at = 0; at < NEIGHBOURS * count; at += 4)
    neighbours.setVector(at, v128.and(neighbours.vector(at), i32x4.splat(NUMBER_MASK)));
  release(start);
  return neighbours;
}
