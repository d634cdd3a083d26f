import type { Address, Kernels } from '../kernels/kernels.js';
import type { CleanMesh } from './clean.js';
import { type LoadedMesh, loadMesh } from './loaded.js';
import type { Moments } from './moments.js';

export interface OrientedMesh extends LoadedMesh {
  flippedFaces: number;
  /** For each half-edge, one of the face across it, or a negative code. */
  partners: Address;
  moments: Moments;
}

/** Loads a mesh wound outwards, whatever winding it came with. Only what needs signed normals pays for this. */
export function loadOriented(kernels: Kernels, mesh: CleanMesh): OrientedMesh {
  const loaded = loadMesh(kernels, mesh);
  const { positions, indices, faces, vertices, unit } = loaded;
  const partners = kernels.pairEdges(indices, faces, vertices);
  const centre = kernels.put(Float32Array.from([...mesh.moments.centroid, 0], (value) => value / unit));
  return {
    ...loaded,
    partners,
    moments: mesh.moments,
    flippedFaces: kernels.orientFaces(positions, indices, faces, partners, centre),
  };
}
