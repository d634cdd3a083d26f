// The simple placements from which scene formats build theirs.
import { compose, IDENTITY, type Placement } from './scene.js';

type Triple = ArrayLike<number>;

export function translation(by: Triple, factor = 1): Placement {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, factor * by[0], factor * by[1], factor * by[2], 1];
}

export function scaling(by: Triple): Placement {
  return [by[0], 0, 0, 0, 0, by[1], 0, 0, 0, 0, by[2], 0, 0, 0, 0, 1];
}

/** Anticlockwise, as seen from the tip of `axis`. An axis without length turns nothing. */
export function rotation(axis: Triple, degrees: number): Placement {
  const length = Math.hypot(axis[0], axis[1], axis[2]);
  if (length === 0 || degrees === 0) return IDENTITY;
  const [x, y, z] = [axis[0] / length, axis[1] / length, axis[2] / length];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const rest = 1 - cos;
  return [
    ...[rest * x * x + cos, rest * x * y + sin * z, rest * x * z - sin * y, 0],
    ...[rest * x * y - sin * z, rest * y * y + cos, rest * y * z + sin * x, 0],
    ...[rest * x * z + sin * y, rest * y * z - sin * x, rest * z * z + cos, 0],
    ...[0, 0, 0, 1],
  ];
}

/** Rows for columns. That also undoes a rotation. */
export function transpose(matrix: ArrayLike<number>): Placement {
  return IDENTITY.map((_, at) => matrix[4 * (at % 4) + (at >> 2)]);
}

/** The last acts first. */
export function composeAll(...placements: Placement[]): Placement {
  return placements.reduce((outer, inner) => (inner === IDENTITY ? outer : compose(outer, inner)), IDENTITY);
}
