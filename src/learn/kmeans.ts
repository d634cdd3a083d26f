// Lloyd's algorithm from k-means++ seeds (Arthur and Vassilvitskii 2007).
import type { Random } from '../base/random.js';
import { withKernels } from '../kernels/kernels.js';
import { type Matrix, padded, pickRows, putMatrix, takeMatrix } from './matrix.js';

export interface Clustering {
  centres: Matrix;
  /** The mean squared distance from a point to its centre. */
  error: number;
}

export interface KMeansOptions {
  maxRounds?: number;
  /** Stop once a round lowers the error by less than this share. */
  tolerance?: number;
}

/** Draws `count` points, each likelier the farther it is from those before; fewer if no others differ. */
export function seedCentres(points: Matrix, count: number, random: Random): Matrix {
  const chosen = [Math.floor(random() * points.rows)];
  withKernels((kernels) => {
    const address = putMatrix(kernels, points);
    const gaps = kernels.put(new Float32Array(points.rows).fill(Infinity));
    while (chosen.length < count) {
      const last = chosen[chosen.length - 1];
      const next = kernels.drawSeed(address, points.rows, padded(points.columns), last, gaps, 1 - random());
      if (next < 0) break;
      chosen.push(next);
    }
  });
  return pickRows(points, chosen);
}

export function kMeans(
  points: Matrix,
  seeds: Matrix,
  { maxRounds = 50, tolerance = 3e-3 }: KMeansOptions = {},
): Clustering {
  return withKernels((kernels) => {
    const [pointsAddress, centresAddress] = [putMatrix(kernels, points), putMatrix(kernels, seeds)];
    let error = Infinity;
    for (let round = 0; round < maxRounds; round++) {
      const before = error;
      error = kernels.moveCentres(pointsAddress, points.rows, centresAddress, seeds.rows, padded(points.columns));
      if (error >= (1 - tolerance) * before) break;
    }
    return { centres: takeMatrix(kernels, centresAddress, seeds.rows, seeds.columns), error };
  });
}
