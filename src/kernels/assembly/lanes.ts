// Small SIMD helpers that the kernels share.
import { View } from './memory';

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

export function splatAt(values: View<f32>, index: i32): v128 {
  return v128.load32_splat(changetype<usize>(values.from(index)));
}

export function evenLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

export function oddLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

export function largestLane(values: v128): f32 {
  const pairs = f32x4.pmax(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

/** The first index of a value that is known to be there. */
export function placeOf(values: View<f32>, wanted: f32): i32 {
  let k = 0;
  while (!v128.any_true(f32x4.eq(values.vector(k), f32x4.splat(wanted)))) k += 4;
  return k + ctz(i32x4.bitmask(f32x4.eq(values.vector(k), f32x4.splat(wanted))));
}

export function sumOfLanes(values: v128): f32 {
  const pairs = f32x4.add(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}
