import { seededRandom } from '../base/random.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import type { LoadedMesh } from './loaded.js';
import type { Moments } from './moments.js';

/** Nearly all of any surface lies within this many radii of its centroid. */
const HALF_WIDTH = 2;

/** Six arrays of `count`, in face order and the loaded mesh's unit: x, y, z, and the face normal's x, y, z. */
export function sampleByArea(
  kernels: Kernels,
  { positions, indices, faces, unit }: LoadedMesh,
  area: number,
  count: number,
  seed: number,
): Address {
  const phase = kernels.put(Float64Array.from({ length: 3 }, seededRandom(seed)));
  return kernels.sampleSurface(positions, indices, faces, area / unit ** 2, count, phase);
}

/**
 * Samples `count` points, a power of two, by area. They are centred and scaled to unit radius, and ordered so that
 * every leading part covers the surface evenly. Gives six arrays of `count`: x, y, z, and the normal's x, y, z,
 * which points outwards if the mesh was oriented.
 */
export function samplePoints(
  kernels: Kernels,
  mesh: LoadedMesh & { moments: Moments },
  count: number,
  seed: number,
): Address {
  const { area, centroid, radius } = mesh.moments;
  const { unit } = mesh;
  const address = sampleByArea(kernels, mesh, area, count, seed);
  const points = kernels.view(Float32Array, address, 3 * count);
  for (const [axis, centre] of centroid.entries()) {
    for (let at = axis * count; at < (axis + 1) * count; at++) points[at] = (points[at] * unit - centre) / radius;
  }
  return kernels.spreadPoints(address, count, HALF_WIDTH);
}
