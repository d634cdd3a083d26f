// Placements that keep a shape: a rotation or mirror, with a scale and a shift.
import { range } from '../base/arrays.js';
import type { Vector } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { along, cross, unit } from '../mesh/vector.js';
import type { Surface } from './surface.js';

export function scaleOf(placement: Placement): number {
  return Math.hypot(placement[0], placement[1], placement[2]);
}

export function scaleAndShift(scale: number, shift: number[] = [0, 0, 0]): Placement {
  return [...IDENTITY.slice(0, 12).map((value) => scale * value), ...shift, 1];
}

/** The same turn and shift at another scale. */
export function withScale(placement: Placement, scale: number): Placement {
  return compose(placement, scaleAndShift(scale / scaleOf(placement)));
}

export function inverted(placement: Placement): Placement {
  const squaredScale = scaleOf(placement) ** 2;
  const linear = IDENTITY.map((usual, at) =>
    at > 11 || at % 4 === 3 ? usual : placement[4 * (at % 4) + (at >> 2)] / squaredScale,
  );
  return compose(
    linear,
    scaleAndShift(
      1,
      placement.slice(12, 15).map((value) => -value),
    ),
  );
}

/** Takes a surface's own frame to its file's coordinates. */
export function toFile({ mesh: { origin, moments } }: Surface): Placement {
  return scaleAndShift(
    moments.radius,
    range(3).map((axis) => origin[axis] + moments.centroid[axis]),
  );
}

/** Takes each axis of the frame `from` to the same axis of `to`. */
export function between(from: Vector[], to: Vector[]): Placement {
  const placement = [...IDENTITY];
  for (let column = 0; column < 3; column++)
    for (let row = 0; row < 3; row++)
      placement[4 * column + row] =
        to[0][row] * from[0][column] + to[1][row] * from[1][column] + to[2][row] * from[2][column];
  return placement;
}

export function frameOf(first: Vector, second: Vector, hand = 1): Vector[] {
  const across = unit(cross(first, second));
  return [unit(first), cross(across, unit(first)), along([0, 0, 0], across, hand)];
}

export function placePoints(points: ArrayLike<number>, m: Placement): Float64Array {
  const placed = new Float64Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    for (let row = 0; row < 3; row++)
      placed[at + row] = m[row] * points[at] + m[4 + row] * points[at + 1] + m[8 + row] * points[at + 2] + m[12 + row];
  }
  return placed;
}
