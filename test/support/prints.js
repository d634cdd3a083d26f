// A sculpted and a machined shape, and what is done to them before they are printed.
import { range } from '../../src/base/arrays.js';
import { seededRandom } from '../../src/base/random.js';
import { box, join, tube } from '../../src/demo/solids.js';
import { randomRotation } from '../../src/mesh/transform.js';
import { grid, linearlyMapped, mapped, sphere, triples } from './meshes.js';

export const moved = (mesh, by) => mapped(mesh, (point) => point.map((value, axis) => value + by[axis]));
export const posed = (mesh, seed) => linearlyMapped(mesh, randomRotation(seededRandom(seed)));

/** A lumpy ball about 40 mm wide, with no symmetry. */
export function figure(seed) {
  const random = seededRandom(seed);
  const waves = range(6).map(() => range(4).map(() => 8 * random() - 4));
  return mapped(sphere(12), ([x, y, z]) => {
    const radius = waves.reduce((total, [a, b, c, phase]) => total + 1.5 * Math.sin(a * x + b * y + c * z + phase), 20);
    return [radius * x, radius * y, radius * z];
  });
}

/** A turned part with a bore. */
export function flange({ sides = 48, bore = 4 } = {}) {
  const profile = [
    [bore, 0],
    [20, 0],
    [20, 3],
    [12, 3],
    [12, 6],
    [9, 8],
    [9, 15],
    [bore, 15],
  ];
  return grid(sides, profile.length, (u, v) => {
    const [radius, height] = profile[Math.round(v * profile.length) % profile.length];
    return [radius * Math.cos(2 * Math.PI * (u % 1)), radius * Math.sin(2 * Math.PI * (u % 1)), height];
  });
}

/** On a raft, with the same rods whatever the mesh. */
export function supported(mesh, rods = 20) {
  const random = seededRandom(0);
  const rod = (x, y, top) =>
    tube(
      [
        [x, y, -40],
        [x, y, top],
      ],
      [1, 0.3],
    );
  return join([
    mesh,
    box([0, 0, -41], [50, 50, 2]),
    ...range(rods).map(() => rod(30 * random() - 15, 30 * random() - 15, -5 - 10 * random())),
  ]);
}

/** With a long spike in place of every twentieth face, as one surface. */
export function grownOut({ positions, indices }) {
  const points = triples(positions);
  const faces = triples(indices).flatMap(([a, b, c], face) => {
    if (face % 20 !== 0) return [a, b, c];
    const [u, v] = [b, c].map((vertex) => points[vertex].map((value, axis) => value - points[a][axis]));
    const normal = range(3).map((k) => u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
    const tip =
      points.push(points[a].map((value, k) => value + (u[k] + v[k]) / 3 + (8 * normal[k]) / Math.hypot(...normal))) - 1;
    return [a, b, tip, b, c, tip, c, a, tip];
  });
  return { positions: points.flat(), indices: faces };
}

/** Only the faces whose corners `isKept` accepts. */
export function withFaces({ positions, indices }, isKept) {
  const points = triples(positions);
  return {
    positions,
    indices: triples(indices)
      .filter((face) => isKept(face.map((vertex) => points[vertex])))
      .flat(),
  };
}
