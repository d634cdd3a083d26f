// Closed solids to build the demo's shapes from. z is up.
import { range } from '../base/arrays.js';
import type { Vector } from '../mesh/mesh.js';
import { along, cross, unit } from '../mesh/vector.js';

export interface Solid {
  positions: number[];
  indices: number[];
}

const SIDES = 16;

export function join(solids: Solid[]): Solid {
  let offset = 0;
  const indices = solids.flatMap((solid) => {
    const shifted = solid.indices.map((index) => index + offset);
    offset += solid.positions.length / 3;
    return shifted;
  });
  return { positions: solids.flatMap(({ positions }) => positions), indices };
}

/** Skins convex rings of equal length, each anticlockwise about the way to the next, and caps both ends. */
function loft(rings: Vector[][]): Solid {
  const sides = rings[0].length;
  const walls = range((rings.length - 1) * sides).flatMap((corner) => {
    const next = corner - (corner % sides) + ((corner + 1) % sides);
    return [corner, next, next + sides, corner, next + sides, corner + sides];
  });
  const top = (rings.length - 1) * sides;
  const caps = range(sides - 2).flatMap((k) => [0, k + 2, k + 1, top, top + k + 1, top + k + 2]);
  return { positions: rings.flat(2), indices: [...walls, ...caps] };
}

function ring(centre: Vector, first: Vector, second: Vector, radius: number): Vector[] {
  return range(SIDES).map((side) => {
    const angle = (2 * Math.PI * side) / SIDES;
    return along(along(centre, first, radius * Math.cos(angle)), second, radius * Math.sin(angle));
  });
}

/** A box that stands on the middle of its base. */
export function box([x, y, z]: Vector, [width, depth, height]: Vector): Solid {
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ];
  return loft(
    [z, z + height].map((level) => corners.map(([u, v]): Vector => [x + (u * width) / 2, y + (v * depth) / 2, level])),
  );
}

/** Turns a profile of [radius, height] about the z axis. */
export function lathe(profile: number[][]): Solid {
  return loft(profile.map(([radius, height]) => ring([0, 0, height], [1, 0, 0], [0, 1, 0], radius)));
}

/** A round tube through the points, with one radius or one for each. */
export function tube(points: Vector[], radius: number | number[]): Solid {
  let first: Vector = [0.36, 0.8, 0.48];
  return loft(
    points.map((point, k) => {
      const heading = unit(along(points[k + 1] ?? point, points[k - 1] ?? point, -1));
      const second = unit(cross(heading, first));
      first = cross(second, heading);
      return ring(point, first, second, typeof radius === 'number' ? radius : radius[k]);
    }),
  );
}

/** A tube with round ends. */
export function capsule(from: Vector, to: Vector, radius: number): Solid {
  const heading = unit(along(to, from, -1));
  const angles = [0.2, 0.65, 1.1, Math.PI / 2];
  const points = [
    ...angles.map((angle) => along(from, heading, -radius * Math.cos(angle))),
    ...angles.toReversed().map((angle) => along(to, heading, radius * Math.cos(angle))),
  ];
  return tube(
    points,
    [...angles, ...angles.toReversed()].map((angle) => radius * Math.sin(angle)),
  );
}
