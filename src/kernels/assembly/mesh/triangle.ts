// One triangle at a time, with x, y and z in the first three lanes of a vector. The fourth lane is never read.
// Squared areas are fourth powers of lengths, so coordinates must first be scaled to about 1.
import { View } from '../memory';

export function cornerAt(positions: View<f32>, indices: View<i32>, corner: i32): v128 {
  return positions.vector(3 * indices[corner]);
}

/** x, y, z becomes y, z, x. */
export function rotated(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 1, 2, 0, 0);
}

export function cross(a: v128, b: v128): v128 {
  return rotated(f32x4.sub(f32x4.mul(a, rotated(b)), f32x4.mul(rotated(a), b)));
}

export function dot3(a: v128, b: v128): f32 {
  const terms = f32x4.mul(a, b);
  return f32x4.extract_lane(f32x4.add(f32x4.add(terms, rotated(terms)), rotated(rotated(terms))), 0);
}

export function norm(a: v128): f32 {
  return f32x4.extract_lane(f32x4.sqrt(f32x4.splat(dot3(a, a))), 0);
}

export function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

export function unit(a: v128): v128 {
  return scaled(a, 1 / (norm(a) + 1e-30));
}

/** A face's normal, as long as twice its area. */
export function areaVector(positions: View<f32>, indices: View<i32>, face: i32): v128 {
  const a = cornerAt(positions, indices, 3 * face);
  const u = f32x4.sub(cornerAt(positions, indices, 3 * face + 1), a);
  return cross(u, f32x4.sub(cornerAt(positions, indices, 3 * face + 2), a));
}

/** Of three vectors, in the first three lanes. */
export function squaredLengths(a: v128, b: v128, c: v128): v128 {
  const aa = f32x4.mul(a, a);
  const bb = f32x4.mul(b, b);
  const cc = f32x4.mul(c, c);
  const low = v128.shuffle<i32>(aa, bb, 0, 4, 1, 5);
  const high = v128.shuffle<i32>(aa, bb, 2, 6, 3, 7);
  const xy = f32x4.add(v128.shuffle<i32>(low, cc, 0, 1, 4, 5), v128.shuffle<i32>(low, cc, 2, 3, 5, 5));
  return f32x4.add(xy, v128.shuffle<i32>(high, cc, 0, 1, 6, 7));
}

/** Multiplies every coordinate in place. A power of two loses nothing. */
export function scalePositions(positions: View<f32>, length: i32, factor: f32): void {
  for (let k = 0; k < length; k += 4) positions.setVector(k, scaled(positions.vector(k), factor));
}
