import { withKernels } from '../kernels/kernels.js';
import { loadMesh, unloadMesh } from './loaded.js';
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
export const WELD_CELL = 1e-5;

/** Makes triangle soup usable.  */
export function cleanMesh(mesh: Mesh): CleanMesh {
  return withKernels((kernels) => {
    const loaded = loadMesh(kernels, mesh);
    const { positions, indices, vertices: givenVertices, faces: givenFaces, unit } = loaded;
    const usedVertices = kernels.dropUnusedVertices(positions, givenVertices, indices, givenFaces);
    const given = momentsOf(kernels, loaded);
    const distinctVertices = kernels.weldVertices(
      positions,
      usedVertices,
      indices,
      givenFaces,
      (WELD_CELL * given.radius) / unit,
    );
    const solidFaces = kernels.dropDegenerateFaces(positions, indices, givenFaces);
    const faces = kernels.dropDoubledFaces(indices, solidFaces);
    const lostFaces = faces < givenFaces;
    const vertices = lostFaces
      ? kernels.dropUnusedVertices(positions, distinctVertices, indices, faces)
      : distinctVertices;
    const moments = lostFaces ? momentsOf(kernels, { ...loaded, faces }) : given;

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
