// Meshes made ready to be shown in a 3D view.
import type { Mesh } from './mesh.js';

/** A browser without a GPU still turns this many smoothly enough. */
export const SHOWN_TRIANGLES = 200_000;
/** Simplifying may stray by this share of the width. */
const SIMPLIFYING_ERROR = 0.01;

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
