// A few exact integrals over a surface, which no pose, scale or hand changes. A fingerprint's sampling noise hides the
// differences among look-alikes; these show most of them, for far less than an alignment of each pair.
import { coarsenessOf } from '../align/coarseness.js';
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { centredVertices } from '../mesh/moments.js';

export interface SurfaceIntegrals {
  measures: number[];
  /** The mean share of its radius that a curved face loses to its chords. */
  coarseness: number;
}

/** Simplifying a mesh to half moves no measure this far, but for a few in a hundred. */
const SLACK = 0.003;
/** Another tessellation moves none by more than this many times the change in coarseness. */
const SLACK_A_COARSENESS = 3;
/** Or by more than this share of it, where only the facets' phase changes. */
const PHASE_SLACK = 0.25;

export function integrateSurface(mesh: CleanMesh): SurfaceIntegrals {
  const { vertices, reach } = centredVertices(mesh, mesh.moments);
  const [xx, yy, zz, xy, yz, zx] = mesh.moments.covariance.map((value) => value / mesh.moments.radius ** 2);
  return withKernels((kernels) => {
    const [positions, indices, faces] = [kernels.put(vertices), kernels.put(mesh.indices), mesh.indices.length / 3];
    const covariance = kernels.put(Float32Array.of(xx, yy, zz, 0, xy, yz, zx, 0));
    const [area, ...sums] = kernels.view(
      Float64Array,
      kernels.surfaceIntegrals(positions, indices, faces, covariance),
      8,
    );
    const [fourth, stretched, offset, facing, ...skew] = sums.map((value) => value / area);
    return {
      measures: [
        Math.log(reach),
        Math.log(area) / 2,
        Math.log(fourth),
        Math.log(stretched) / 2,
        Math.hypot(...skew) / 2,
        offset,
        2 * facing,
      ],
      coarseness: coarsenessOf(mesh, vertices).loss,
    };
  });
}

export function mayBeCopies(a: SurfaceIntegrals, b: SurfaceIntegrals): boolean {
  const slack =
    SLACK +
    SLACK_A_COARSENESS * Math.abs(a.coarseness - b.coarseness) +
    PHASE_SLACK * Math.min(a.coarseness, b.coarseness);
  return a.measures.every((value, index) => Math.abs(value - b.measures[index]) <= slack);
}
