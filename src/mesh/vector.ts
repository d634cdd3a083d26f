export type Vector = [x: number, y: number, z: number];

export function along(from: Vector, direction: Vector, distance: number): Vector {
  return from.map((value, axis) => value + distance * direction[axis]) as Vector;
}

export function scaled(vector: Vector, factor: number): Vector {
  return vector.map((value) => factor * value) as Vector;
}

/** The sides of the box between two corners. */
export function sidesOf({ low, high }: Record<'low' | 'high', ArrayLike<number>>): Vector {
  return [high[0] - low[0], high[1] - low[1], high[2] - low[2]];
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
