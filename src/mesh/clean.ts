import { withKernels } from '../kernels/kernels.js';
import type { Mesh } from './mesh.js';
import { type Moments, momentsAt } from './moments.js';

/** What cleaning found. */
export interface Defects {
  /** Vertices merged into another at the same place. */
  weldedVertices: number;
  degenerateFaces: number;
  doubledFaces: number;
  /** Faces whose winding was reversed. */
  flippedFaces: number;
  /** Edges of one face, and of more than two, in the clean mesh. */
  boundaryEdges: number;
  nonManifoldEdges: number;
}

/** A welded mesh with no unused vertex and no degenerate or doubled face, wound outwards. */
export interface CleanMesh extends Mesh {
  moments: Moments;
  defects: Defects;
}

/** Raise this when the same mesh would clean differently: it is part of the cache key. */
export const CLEANING_VERSION = 1;
/** As a share of the radius: wide enough to close an exporter's rounding, far below any real feature. */
const WELD_CELL = 1e-5;

/** Makes triangle soup usable. The result depends on neither the winding nor the doubling of the faces given. */
export function cleanMesh(mesh: Mesh): CleanMesh {
  return withKernels((kernels) => {
    const positions = kernels.put(mesh.positions);
    const indices = kernels.put(mesh.indices);
    const givenVertices = mesh.positions.length / 3;
    const givenFaces = mesh.indices.length / 3;

    const usedVertices = kernels.dropUnusedVertices(positions, givenVertices, indices, givenFaces);
    const given = momentsAt(kernels, positions, indices, givenFaces);
    const distinctVertices = kernels.weldVertices(
      positions,
      usedVertices,
      indices,
      givenFaces,
      WELD_CELL * given.radius,
    );
    const solidFaces = kernels.dropDegenerateFaces(positions, indices, givenFaces);
    const faces = kernels.dropDoubledFaces(indices, solidFaces);
    const lostFaces = faces < givenFaces;
    const vertices = lostFaces
      ? kernels.dropUnusedVertices(positions, distinctVertices, indices, faces)
      : distinctVertices;
    const moments = lostFaces ? momentsAt(kernels, positions, indices, faces) : given;

    const partners = kernels.pairEdges(indices, faces, vertices);
    const [boundaryEdges, nonManifoldEdges] = kernels.view(Int32Array, kernels.countOpenEdges(partners, faces), 2);
    const flippedFaces = kernels.orientFaces(
      positions,
      indices,
      faces,
      partners,
      kernels.put(Float64Array.from(moments.centroid)),
    );
    return {
      positions: kernels.view(Float32Array, positions, 3 * vertices).slice(),
      indices: kernels.view(Uint32Array, indices, 3 * faces).slice(),
      origin: mesh.origin,
      moments,
      defects: {
        weldedVertices: usedVertices - distinctVertices,
        degenerateFaces: givenFaces - solidFaces,
        doubledFaces: solidFaces - faces,
        flippedFaces,
        boundaryEdges,
        nonManifoldEdges,
      },
    };
  });
}
