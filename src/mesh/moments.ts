import { MeshkindError } from '../base/errors.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { type LoadedMesh, loadMesh } from './loaded.js';
import type { Mesh, Vector } from './mesh.js';
import { along, cross, dot } from './vector.js';

const JACOBI_SWEEPS = 8;

/** Exact integrals over a surface, in the mesh's units. */
export interface Moments {
  area: number;
  centroid: Vector;
  /** xx, yy, zz, xy, yz, zx. */
  covariance: number[];
  /** The root mean square distance from the centroid. */
  radius: number;
  /** The standard deviations along the principal axes, largest first. */
  extents: Vector;
}

/** The eigenvalues of a symmetric 3 × 3 matrix, largest first, in closed form (Smith 1961). */
function eigenvalues([xx, yy, zz, xy, yz, xz]: number[]): number[] {
  const centre = (xx + yy + zz) / 3;
  const [a, b, c] = [xx - centre, yy - centre, zz - centre];
  const spread = Math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  if (spread === 0) return [centre, centre, centre];
  const determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz);
  const angle = Math.acos(Math.max(-1, Math.min(1, determinant / (2 * spread ** 3)))) / 3;
  return [0, 2, 1].map((turn) => centre + 2 * spread * Math.cos(angle + (2 * Math.PI * turn) / 3));
}

/** Unit vectors along the principal axes, the longest first, as a right-handed frame. By Jacobi's rotations. */
export function principalAxes([xx, yy, zz, xy, yz, zx]: number[]): Vector[] {
  const times = ([x, y, z]: Vector): Vector => [
    xx * x + xy * y + zx * z,
    xy * x + yy * y + yz * z,
    zx * x + yz * y + zz * z,
  ];
  const axes: Vector[] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  for (let turn = 0; turn < 3 * JACOBI_SWEEPS; turn++) {
    const [a, b] = [axes[turn % 3], axes[(turn + 1) % 3]];
    const angle = Math.atan((2 * dot(a, times(b))) / (dot(a, times(a)) - dot(b, times(b)))) / 2 || 0;
    axes[turn % 3] = along(along([0, 0, 0], a, Math.cos(angle)), b, Math.sin(angle));
    axes[(turn + 1) % 3] = along(along([0, 0, 0], b, Math.cos(angle)), a, -Math.sin(angle));
  }
  const [first, second] = axes.sort((a, b) => dot(b, times(b)) - dot(a, times(a)));
  return [first, second, cross(first, second)];
}

/** Measured from farther than this many radii, float32 sums would lose the covariance. */
const FAR = 4;

export function momentsOf(kernels: Kernels, mesh: LoadedMesh, from?: number[]): Moments {
  const { positions, indices, faces, unit } = mesh;
  const address = kernels.surfaceMoments(
    positions,
    indices,
    faces,
    kernels.put(Float32Array.of(...(from ?? [0, 0, 0]), 0)),
  );
  const [area, x, y, z, ...means] = kernels.view(Float64Array, address, 10);
  if (!(area > 0)) throw new MeshkindError('NO_SURFACE', 'no face has any area; export it as a surface mesh');
  const covariance = [x * x, y * y, z * z, x * y, y * z, z * x].map((product, k) => (means[k] - product) * unit ** 2);
  const radius = Math.sqrt(covariance[0] + covariance[1] + covariance[2]);
  if (!from && !(Math.hypot(x, y, z) * unit < FAR * radius))
    return momentsOf(kernels, mesh, [x, y, z].map(Math.fround));
  return {
    area: area * unit ** 2,
    centroid: [x, y, z].map((value, axis) => (value + (from?.[axis] ?? 0)) * unit) as Vector,
    covariance,
    radius,
    extents: eigenvalues(covariance).map((variance) => Math.sqrt(Math.max(0, variance))) as Vector,
  };
}

export function surfaceMoments(mesh: Mesh): Moments {
  return withKernels((kernels) => momentsOf(kernels, loadMesh(kernels, mesh)));
}

/** The vertices about the centroid and in radii, and the distance of the farthest. */
export function centredVertices({ positions }: Mesh, { centroid: [x, y, z], radius }: Moments) {
  const vertices = new Float32Array(positions.length);
  let farthest = 0;
  for (let at = 0; at < vertices.length; at += 3) {
    vertices[at] = (positions[at] - x) / radius;
    vertices[at + 1] = (positions[at + 1] - y) / radius;
    vertices[at + 2] = (positions[at + 2] - z) / radius;
    farthest = Math.max(farthest, vertices[at] ** 2 + vertices[at + 1] ** 2 + vertices[at + 2] ** 2);
  }
  return { vertices, reach: Math.sqrt(farthest) };
}
