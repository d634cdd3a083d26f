import type { Vector } from './mesh.js';

export function along(from: Vector, direction: Vector, distance: number): Vector {
  return from.map((value, axis) => value + distance * direction[axis]) as Vector;
}

export function unit(vector: Vector): Vector {
  return along([0, 0, 0], vector, 1 / Math.hypot(...vector));
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross([ax, ay, az]: Vector, [bx, by, bz]: Vector): Vector {
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}
