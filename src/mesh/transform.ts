import { range, sum } from '../base/arrays.js';
import type { Random } from '../base/random.js';
import type { Mesh, Vector } from './mesh.js';
import { dot } from './vector.js';

/** A 3 × 3 matrix, row by row. */
export type Linear = readonly number[];

/** A rotation drawn uniformly from all rotations (Shoemake 1992). */
export function randomRotation(random: Random): Linear {
  const share = random();
  const [w, x, y, z] = [1 - share, share].flatMap((squared) => {
    const angle = 2 * Math.PI * random();
    return [Math.sqrt(squared) * Math.cos(angle), Math.sqrt(squared) * Math.sin(angle)];
  });
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
    [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
    [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
  ].flat();
}

/** Scales by each factor along its axis. The axes are unit vectors at right angles. */
export function stretchAlong(axes: Vector[], factors: number[]): Linear {
  return range(9).map((entry) =>
    sum(axes.map((axis, k) => factors[k] * axis[Math.floor(entry / 3)] * axis[entry % 3])),
  );
}

export function transformMesh(mesh: Mesh, linear: Linear): Mesh {
  const given = mesh.positions;
  const positions = new Float32Array(given.length);
  const matrix = new Float64Array(linear);
  for (let at = 0; at < given.length; at += 3) {
    const x = given[at];
    const y = given[at + 1];
    const z = given[at + 2];
    positions[at] = matrix[0] * x + matrix[1] * y + matrix[2] * z;
    positions[at + 1] = matrix[3] * x + matrix[4] * y + matrix[5] * z;
    positions[at + 2] = matrix[6] * x + matrix[7] * y + matrix[8] * z;
  }
  const origin = [0, 3, 6].map((row) => dot(linear.slice(row, row + 3) as Vector, mesh.origin)) as Vector;
  return { positions, indices: mesh.indices, origin, width: (mesh.width * Math.hypot(...linear)) / Math.sqrt(3) };
}
