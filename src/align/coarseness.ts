import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';

/** How coarsely a mesh follows its curved faces, for far less than its table of chords costs. Lengths are in radii. */
export interface Coarseness {
  /** The mean share of its radius that a curved face loses to its chords. */
  loss: number;
  meanSag: number;
  greatestSag: number;
}

/** `vertices` are the mesh's, about its centroid and in radii. */
export function coarsenessOf({ indices, moments }: CleanMesh, vertices: Float32Array): Coarseness {
  return withKernels((kernels) => {
    const [corners, faces, area] = [kernels.put(indices), indices.length / 3, moments.area / moments.radius ** 2];
    const partners = kernels.pairEdges(corners, faces, vertices.length / 3);
    const [loss, sag, greatestSag] = kernels.view(
      Float64Array,
      kernels.chordLosses(kernels.put(vertices), corners, faces, partners),
      3,
    );
    return { loss: loss / area, meanSag: sag / area, greatestSag };
  });
}
