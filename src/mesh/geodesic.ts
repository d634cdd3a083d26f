import { checkInteger, MeshkindError } from '../base/errors.js';
import { withKernels } from '../kernels/kernels.js';
import { loadWelded } from './clean.js';
import { createMesh, type MeshArrays } from './mesh.js';

/** Its tables take 60 bytes a triangle, in the kernels' memory and again outside it. */
const MAX_TRIANGLES = 20_000_000;

/**
 * Measures distances along a surface. Build it once, and ask it for many sources. Vertices at one place count as
 * one, so triangle soup and texture seams are no barrier.
 *
 * ```ts
 * const distances = new GeodesicSolver({ positions, indices }).distancesFrom(0);
 * ```
 */
export class GeodesicSolver {
  /** The welded vertex that each given one became, or −1 if no face uses it. */
  private readonly welded: Int32Array;
  private readonly positions: Float32Array;
  private readonly fans: Int32Array;
  private readonly unit: number;

  constructor(arrays: MeshArrays) {
    const mesh = createMesh(arrays);
    if (mesh.indices.length > 3 * MAX_TRIANGLES) {
      throw new MeshkindError(
        'TOO_LARGE',
        `geodesics take at most ${MAX_TRIANGLES / 1e6} million triangles; simplify the mesh first`,
      );
    }
    const welded = new Int32Array(mesh.positions.length / 3).fill(-1);
    this.welded = welded;
    [this.positions, this.fans, this.unit] = withKernels((kernels) => {
      const { positions, indices, vertices, faces, unit } = loadWelded(kernels, mesh);
      kernels.view(Int32Array, indices, 3 * faces).forEach((vertex, corner) => {
        welded[mesh.indices[corner]] = vertex;
      });
      const fans = kernels.buildFans(positions, vertices, indices, faces);
      const length = kernels.view(Int32Array, fans, vertices + 1)[vertices];
      return [
        kernels.view(Float32Array, positions, 3 * vertices).slice(),
        kernels.view(Int32Array, fans, length).slice(),
        unit,
      ];
    });
  }

  /** The distance to each vertex, in the mesh's units. It is Infinity on another component, and where no face is. */
  distancesFrom(source: number): Float64Array {
    checkInteger('the source vertex', source ?? Number.NaN, 0, this.welded.length - 1);
    if (this.welded[source] < 0)
      throw new MeshkindError('BAD_OPTION', `no face uses vertex ${source}; choose another source`);
    const vertices = this.positions.length / 3;
    return withKernels((kernels) => {
      const address = kernels.marchFrom(
        kernels.put(this.fans),
        kernels.put(this.positions),
        vertices,
        this.welded[source],
        Infinity,
      );
      const distances = kernels.view(Float64Array, address, vertices);
      return new Float64Array(this.welded).map((vertex) => (vertex < 0 ? Infinity : this.unit * distances[vertex]));
    });
  }
}

/** The distances from one vertex. For several sources, `GeodesicSolver` is faster. */
export function geodesicDistances(mesh: MeshArrays, source: number): Float64Array {
  return new GeodesicSolver(mesh).distancesFrom(source);
}
