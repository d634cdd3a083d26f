import type { Address, Kernels } from '../kernels/kernels.js';
import type { LoadedMesh } from './loaded.js';

/** A number for each vertex, counted from 0 in order of first use. */
export interface Groups {
  count: number;
  ofVertex: Int32Array;
}

/** The groups of vertices that edges join without leaving a cell. */
export function joinedWithin(kernels: Kernels, { indices, faces, vertices }: LoadedMesh, cells: Address): Groups {
  const numbers = kernels.view(Int32Array, kernels.joinedGroups(indices, faces, cells, vertices), vertices + 1);
  return { count: numbers[vertices], ofVertex: numbers.slice(0, vertices) };
}

export function componentsOf(kernels: Kernels, mesh: LoadedMesh): Groups {
  return joinedWithin(kernels, mesh, kernels.put(new Int32Array(mesh.vertices)));
}
