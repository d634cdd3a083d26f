// The box that a shape's walls stand square to.
import { dot, splatAt, sumOfLanes } from '../lanes';
import { array, View } from '../memory';
import { cross, scaled, unit } from '../mesh/triangle';

/** Cosines past which two normals are parallel, and below which they are square: a quarter of a degree and one. */
const PARALLEL: f32 = 0.99999;
const SQUARE: f32 = 0.02;
/** The commonest direction may be a slope, as on a wedge, so a few are tried. */
const FIRST_AXES = 4;

function normalAt(normals: View<f32>, count: i32, at: i32): v128 {
  return f32x4(normals[at], normals[count + at], normals[2 * count + at], 0);
}

/** The cosines, without their signs, of four normals with a direction. */
function cosines(normals: View<f32>, count: i32, at: i32, direction: v128): v128 {
  const x = v128.shuffle<i32>(direction, direction, 0, 0, 0, 0);
  const y = v128.shuffle<i32>(direction, direction, 1, 1, 1, 1);
  const z = v128.shuffle<i32>(direction, direction, 2, 2, 2, 2);
  return f32x4.abs(dot(normals.vector(at), normals.vector(count + at), normals.vector(2 * count + at), x, y, z));
}

function countParallel(normals: View<f32>, count: i32, direction: v128): f32 {
  let total = f32x4.splat(0);
  for (let at = 0; at < count; at += 4) {
    const isParallel = f32x4.gt(cosines(normals, count, at, direction), f32x4.splat(PARALLEL));
    total = f32x4.add(total, v128.and(isParallel, f32x4.splat(1)));
  }
  return sumOfLanes(total);
}

/**
 * Of `count` normals, a multiple of four given as three arrays: the three axes that most are parallel to, as vectors of
 * four, and then the share of normals that are. The second and third are zero if no normal is square to the first.
 */
export function squarestFrame(normals: View<f32>, count: i32): View<f32> {
  const frame = array<f32>(13).fillBytes(0, 13);
  const votes = array<f32>(count);
  const untried = array<f32>(count);
  for (let at = 0; at < count; at++)
    untried[at] = votes[at] = countParallel(normals, count, normalAt(normals, count, at));
  for (let attempt = 0; attempt < FIRST_AXES; attempt++) {
    let best = 0;
    for (let at = 1; at < count; at++) if (untried[at] > untried[best]) best = at;
    const first = normalAt(normals, count, best);
    if (attempt === 0) {
      frame.setVector(0, first);
      frame[12] = votes[best] / f32(count);
    }
    for (let at = 0; at < count; at++) {
      const cosine = f32x4.extract_lane(cosines(normals, count, at, first), 0);
      if (cosine > PARALLEL) untried[at] = 0;
      if (!(cosine < SQUARE)) continue;
      const third = unit(cross(first, normalAt(normals, count, at)));
      const share = (votes[best] + votes[at] + countParallel(normals, count, third)) / f32(count);
      if (share <= frame[12]) continue;
      frame.setVector(0, first);
      frame.setVector(4, cross(third, first));
      frame.setVector(8, third);
      frame[12] = share;
    }
  }
  return frame;
}

/** The sides of the vertices' box along three axes, given as vectors of their x, their y and their z. */
export function boxSides(positions: View<f32>, vertexCount: i32, axes: View<f32>): View<f32> {
  const x = axes.vector(0);
  const y = axes.vector(4);
  const z = axes.vector(8);
  let low = f32x4.splat(Infinity);
  let high = scaled(low, -1);
  for (let at = 0; at < 3 * vertexCount; at += 3) {
    const along = dot(x, y, z, splatAt(positions, at), splatAt(positions, at + 1), splatAt(positions, at + 2));
    low = f32x4.pmin(low, along);
    high = f32x4.pmax(high, along);
  }
  const sides = array<f32>(4);
  sides.setVector(0, f32x4.sub(high, low));
  return sides;
}
