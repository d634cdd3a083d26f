import { MeshkindError } from '../base/errors.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { type LoadedMesh, loadMesh, unloadMesh } from './loaded.js';
import type { Mesh } from './mesh.js';
import { type Moments, momentsOf } from './moments.js';

/** What cleaning found. */
export interface Defects {
  /** Vertices merged into another at the same place. */
  weldedVertices: number;
  degenerateFaces: number;
  doubledFaces: number;
}

/** A welded mesh with no unused vertex and no degenerate or doubled face. Its winding is still as given. */
export interface CleanMesh extends Mesh {
  moments: Moments;
  defects: Defects;
}

/** Raise this when the same mesh would clean differently: it is part of the cache key. */
export const CLEANING_VERSION = 1;
/** As a share of the radius: wide enough to close an exporter's rounding, far below any real feature. */
const WELD_CELL = 1e-5;

/** Merges the vertices at one place, in place. The faces keep their order. */
export function welded(kernels: Kernels, mesh: LoadedMesh, radius: number): LoadedMesh {
  const { positions, vertices, indices, faces, unit } = mesh;
  return { ...mesh, vertices: kernels.weldVertices(positions, vertices, indices, faces, (WELD_CELL * radius) / unit) };
}

/** Loads a mesh with only the vertices that faces use, welded, and with every face as given. */
export function loadWelded(kernels: Kernels, mesh: Mesh): LoadedMesh & { usedVertices: number; moments: Moments } {
  const loaded = loadMesh(kernels, mesh);
  const usedVertices = kernels.dropUnusedVertices(loaded.positions, loaded.vertices, loaded.indices, loaded.faces);
  const moments = momentsOf(kernels, loaded);
  return { ...welded(kernels, { ...loaded, vertices: usedVertices }, moments.radius), usedVertices, moments };
}

/** Makes triangle soup usable. */
export function cleanMesh(mesh: Mesh): CleanMesh {
  if (mesh.indices.length === 0) throw new MeshkindError('NO_SURFACE', 'this needs faces, and a point cloud has none');
  return withKernels((kernels) => {
    const loaded = loadWelded(kernels, mesh);
    const { positions, indices, vertices: distinctVertices, faces: givenFaces, usedVertices } = loaded;
    const solidFaces = kernels.dropDegenerateFaces(positions, indices, givenFaces);
    const faces = kernels.dropDoubledFaces(indices, solidFaces);
    const lostFaces = faces < givenFaces;
    const vertices = lostFaces
      ? kernels.dropUnusedVertices(positions, distinctVertices, indices, faces)
      : distinctVertices;
    const moments = lostFaces ? momentsOf(kernels, { ...loaded, faces }) : loaded.moments;

    return {
      ...mesh,
      ...unloadMesh(kernels, { ...loaded, vertices, faces }),
      moments,
      defects: {
        weldedVertices: usedVertices - distinctVertices,
        degenerateFaces: givenFaces - solidFaces,
        doubledFaces: solidFaces - faces,
      },
    };
  });
}
