// One triangle at a time, with x, y and z in the first three lanes of a vector. The fourth lane is never read.
// Squared areas are fourth powers of lengths, so coordinates must first be scaled to about 1.
import { View } from './memory';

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

/** Multiplies every coordinate in place. A power of two loses nothing. */
export function scalePositions(positions: View<f32>, length: i32, factor: f32): void {
  for (let k = 0; k < length; k += 4) positions.setVector(k, scaled(positions.vector(k), factor));
}
