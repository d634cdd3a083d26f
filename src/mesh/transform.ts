import { range, sum } from '../base/arrays.js';
import type { Random } from '../base/random.js';
import type { Mesh, Vector } from './mesh.js';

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

function apply([a, b, c, d, e, f, g, h, i]: Linear, points: ArrayLike<number>, target: Float32Array | Vector): void {
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    target[at] = a * x + b * y + c * z;
    target[at + 1] = d * x + e * y + f * z;
    target[at + 2] = g * x + h * y + i * z;
  }
}

export function transformMesh(mesh: Mesh, linear: Linear): Mesh {
  const positions = new Float32Array(mesh.positions.length);
  const origin: Vector = [0, 0, 0];
  apply(linear, mesh.positions, positions);
  apply(linear, mesh.origin, origin);
  return { positions, indices: mesh.indices, origin, width: (mesh.width * Math.hypot(...linear)) / Math.sqrt(3) };
}
