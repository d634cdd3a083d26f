import type { Address, Kernels } from '../kernels/kernels.js';
import type { Mesh } from './mesh.js';

/** A mesh in the kernels' memory, where its coordinates are about 1 whatever its size. */
export interface LoadedMesh {
  positions: Address;
  indices: Address;
  vertices: number;
  faces: number;
  /** The length that 1 stands for: a power of two, so scaling back is exact. */
  unit: number;
}

export function loadMesh(kernels: Kernels, mesh: Mesh): LoadedMesh {
  const unit = 2 ** Math.round(Math.log2(mesh.width || 1));
  const positions = kernels.put(mesh.positions);
  kernels.scalePositions(positions, mesh.positions.length, 1 / unit);
  return {
    positions,
    indices: kernels.put(mesh.indices),
    vertices: mesh.positions.length / 3,
    faces: mesh.indices.length / 3,
    unit,
  };
}

/** Copies the arrays back out. The loaded mesh is of no use afterwards. */
export function unloadMesh(kernels: Kernels, { positions, indices, vertices, faces, unit }: LoadedMesh) {
  kernels.scalePositions(positions, 3 * vertices, unit);
  return {
    positions: kernels.view(Float32Array, positions, 3 * vertices).slice(),
    indices: kernels.view(Uint32Array, indices, 3 * faces).slice(),
  };
}
