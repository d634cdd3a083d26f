// A loaded mesh with the keys of its hinges, whole and by component.
import { range } from '../base/arrays.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import { componentsOf } from '../mesh/components.js';
import type { LoadedMesh } from '../mesh/loaded.js';
import type { OrientedMesh } from '../mesh/orient.js';

/** `keys` has one for each half-edge. */
export type KeyedMesh = LoadedMesh & { keys: Address };

export interface KeyedComponents {
  /** Each vertex's component. */
  ofVertex: Int32Array;
  /** The components' numbers, the one with most faces first. */
  bySize: number[];
  /** It shares the whole mesh's vertices. */
  at(component: number): KeyedMesh;
}

const WORD_BYTES = 4;

export function withKeys(kernels: Kernels, mesh: OrientedMesh): KeyedMesh {
  const { positions, indices, vertices, faces, unit, partners } = mesh;
  return { positions, indices, vertices, faces, unit, keys: kernels.hingeKeys(positions, indices, faces, partners) };
}

/** The least distinct keys, in rising order. */
export function leastKeys(kernels: Kernels, { keys, faces }: KeyedMesh, wanted: number): Uint32Array {
  const address = kernels.leastKeys(keys, 3 * faces, wanted);
  return kernels.view(Uint32Array, address + WORD_BYTES, kernels.view(Uint32Array, address, 1)[0]).slice();
}

export function keyedComponents(kernels: Kernels, mesh: KeyedMesh): KeyedComponents {
  const { positions, indices, vertices, faces, unit, keys } = mesh;
  const { count, ofVertex } = componentsOf(kernels, mesh);
  if (count === 1) return { ofVertex, bySize: [0], at: () => mesh };
  const groups = kernels.put(ofVertex);
  const address = kernels.groupStarts(indices, faces, groups, count);
  const starts = kernels.view(Int32Array, address, count + 1).slice();
  const sorted = kernels.sortByGroup(indices, keys, faces, groups, address);
  const sizeOf = (component: number) => starts[component + 1] - starts[component];
  return {
    ofVertex,
    bySize: range(count).sort((a, b) => sizeOf(b) - sizeOf(a)),
    at: (component) => ({
      positions,
      indices: sorted + 3 * WORD_BYTES * starts[component],
      vertices,
      faces: sizeOf(component),
      unit,
      keys: sorted + 3 * WORD_BYTES * (faces + starts[component]),
    }),
  };
}
