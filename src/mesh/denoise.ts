import type { Kernels } from '../kernels/kernels.js';
import { momentsOf } from './moments.js';
import type { OrientedMesh } from './orient.js';

/** Faces farther apart than this, in radii, belong to a coarse mesh, whose folds are its shape. */
const REACH = 0.12;
/** Smoothing sets in at this share of rough area, which few clean meshes pass, and is at its full by the second. */
const CLEAN_SHARE = 0.35;
const NOISY_SHARE = 0.6;
const RELAXATIONS = 2;
const AVERAGINGS = 25;
const MOVES = 12;

/** Smooths a noisy mesh in place, and leaves any other as it is. Noise of 0.3% of the diagonal turns normals by 40°. */
export function denoised(kernels: Kernels, mesh: OrientedMesh): OrientedMesh {
  const { positions, vertices, indices, faces, partners, unit, moments } = mesh;
  const reach = (REACH * moments.radius) / unit;
  const rough = (kernels.roughArea(positions, indices, faces, partners, reach) * unit ** 2) / moments.area;
  if (!(rough > CLEAN_SHARE)) return mesh;
  const strength = Math.min(1, (rough - CLEAN_SHARE) / (NOISY_SHARE - CLEAN_SHARE));
  const [relaxations, averagings, moves] = [RELAXATIONS, AVERAGINGS, MOVES].map((steps) =>
    Math.round(strength * steps),
  );
  kernels.relaxVertices(positions, vertices, indices, faces, relaxations, reach);
  kernels.flattenFaces(positions, vertices, indices, faces, partners, averagings, moves, reach);
  return { ...mesh, moments: momentsOf(kernels, mesh) };
}
