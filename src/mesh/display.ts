// Meshes made ready to be shown in a 3D view.
import { withKernels } from '../kernels/kernels.js';
import { loadMesh, unloadMesh } from './loaded.js';
import type { Mesh } from './mesh.js';
import { splitEdges } from './remesh.js';

/** A browser without a GPU still turns this many smoothly enough. */
export const SHOWN_TRIANGLES = 200_000;
/** As shares of the width. A colour at each vertex needs edges this short, and simplifying may stray this far. */
const PAINTED_EDGE = 0.02;
const SIMPLIFYING_ERROR = 0.01;
const ADDED_TRIANGLES = 60_000;

/** With at most about `SHOWN_TRIANGLES`, and only vertices that the mesh had. It must be welded. */
export async function simplified(mesh: Mesh): Promise<Mesh> {
  const target = 3 * SHOWN_TRIANGLES;
  if (mesh.indices.length <= target) return mesh;
  const { MeshoptSimplifier: simplifier } = await import('meshoptimizer/simplifier');
  await simplifier.ready;
  let [indices] = simplifier.simplify(mesh.indices, mesh.positions, 3, target, SIMPLIFYING_ERROR);
  // Loose triangles share no edge that could collapse.
  if (indices.length > 2 * target) [indices] = simplifier.simplifySloppy(indices, mesh.positions, 3, null, target, 1);
  const [places, count] = simplifier.compactMesh(indices);
  const positions = new Float32Array(3 * count);
  for (const [vertex, place] of places.entries())
    if (place < count) positions.set(mesh.positions.subarray(3 * vertex, 3 * vertex + 3), 3 * place);
  return { ...mesh, positions, indices };
}

/** With vertices close enough together to carry a colour each, and all on the mesh's surface. */
export async function paintable(mesh: Mesh): Promise<Mesh> {
  if (mesh.indices.length > 3 * SHOWN_TRIANGLES) return simplified(mesh);
  return withKernels((kernels) => {
    const loaded = loadMesh(kernels, mesh);
    const longest = (PAINTED_EDGE * mesh.width) / loaded.unit;
    return { ...mesh, ...unloadMesh(kernels, splitEdges(kernels, loaded, longest, ADDED_TRIANGLES)) };
  });
}
