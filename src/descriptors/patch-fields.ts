// What Tabia et al. draw in their figures: each feature point, the geodesic distance from it, and its histogram.
import { argMax, argMin, range } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { unloadMesh } from '../mesh/loaded.js';
import type { Mesh } from '../mesh/mesh.js';
import { remesh } from '../mesh/remesh.js';
import { geodesicPatches, POINT_COLUMNS, patchColumns, patchSettings } from './patches.js';

export interface PatchField {
  /** The surface's vertex at the feature point. */
  vertex: number;
  histogram: number[];
  /** To each vertex, in 255ths of the greatest distance from any feature point. */
  distances: Uint8Array;
}

/** Ten times what the descriptor uses, so that the surface looks like the mesh. */
const SHOWN_VERTICES = 10_000;

/** The surface is the mesh made even and connected, as the descriptor measures it. */
export function patchFields(mesh: CleanMesh): { surface: Mesh; features: PatchField[] } {
  const settings = patchSettings({});
  const columns = patchColumns(settings);
  // Without its origin, a mesh far from zero keeps its points' precision.
  const rows = geodesicPatches({ ...mesh, origin: [0, 0, 0] }, settings);
  return withKernels((kernels) => {
    const even = remesh(kernels, mesh, SHOWN_VERTICES, settings.weighting);
    const { positions, vertices, indices, faces, unit } = even;
    const fans = kernels.buildFans(positions, vertices, indices, faces);
    const points = kernels.view(Float32Array, positions, 3 * vertices).map((value) => unit * value);
    const features = range(rows.length / columns).map((feature) => {
      const row = rows.subarray(feature * columns, (feature + 1) * columns);
      const vertex = argMin(
        range(vertices).map((at) =>
          Math.hypot(points[3 * at] - row[0], points[3 * at + 1] - row[1], points[3 * at + 2] - row[2]),
        ),
      );
      const field = withKernels(() =>
        kernels.view(Float64Array, kernels.marchFrom(fans, positions, vertices, vertex, Infinity), vertices).slice(),
      );
      return { vertex, histogram: [...row.subarray(POINT_COLUMNS)], field };
    });
    const diameter = Math.max(...features.map(({ field }) => field[argMax(field)])) || 1;
    return {
      surface: { ...mesh, ...unloadMesh(kernels, even) },
      features: features.map(({ field, ...feature }) => ({
        ...feature,
        distances: new Uint8Array(field.map((distance) => Math.round((255 * distance) / diameter))),
      })),
    };
  });
}
