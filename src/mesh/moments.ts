import { MeshkindError } from '../base/errors.js';
import type { Address } from '../kernels/exports.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import type { Mesh, Vector } from './mesh.js';

/** Exact integrals over a surface, in the mesh's units. */
export interface Moments {
  area: number;
  centroid: Vector;
  /** xx, yy, zz, xy, xz, yz. */
  covariance: number[];
  /** The root mean square distance from the centroid. */
  radius: number;
  /** The standard deviations along the principal axes, largest first. */
  extents: Vector;
}

/** The eigenvalues of a symmetric 3 × 3 matrix, largest first, in closed form (Smith 1961). */
function eigenvalues([xx, yy, zz, xy, xz, yz]: Float64Array): number[] {
  const centre = (xx + yy + zz) / 3;
  const [a, b, c] = [xx - centre, yy - centre, zz - centre];
  const spread = Math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  if (spread === 0) return [centre, centre, centre];
  const determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz);
  const angle = Math.acos(Math.max(-1, Math.min(1, determinant / (2 * spread ** 3)))) / 3;
  return [0, 2, 1].map((turn) => centre + 2 * spread * Math.cos(angle + (2 * Math.PI * turn) / 3));
}

function noSurface(): MeshkindError {
  return new MeshkindError('NO_SURFACE', 'no face has any area; export it as a surface mesh');
}

/** The moments of a mesh that is already in the kernels' memory. */
export function momentsAt(kernels: Kernels, positions: Address, indices: Address, faceCount: number): Moments {
  const sums = kernels.view(Float64Array, kernels.surfaceMoments(positions, indices, faceCount), 10);
  if (!(sums[0] > 0)) throw noSurface();
  return {
    area: sums[0],
    centroid: [sums[1], sums[2], sums[3]],
    covariance: [...sums.subarray(4)],
    radius: Math.sqrt(sums[4] + sums[5] + sums[6]),
    extents: eigenvalues(sums.subarray(4)).map((variance) => Math.sqrt(Math.max(0, variance))) as Vector,
  };
}

export function surfaceMoments({ positions, indices }: Mesh): Moments {
  return withKernels((kernels) => momentsAt(kernels, kernels.put(positions), kernels.put(indices), indices.length / 3));
}
