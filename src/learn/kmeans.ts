// Lloyd's algorithm from k-means++ seeds (Arthur and Vassilvitskii 2007).
import { range } from '../base/arrays.js';
import type { Random } from '../base/random.js';
import { withKernels } from '../kernels/kernels.js';
import { type Matrix, padded, pickRows, product, putMatrix, rowOf, squaredNorm, takeMatrix } from './matrix.js';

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

/** A row for each point and a column for each centre. */
export function squaredDistances(points: Matrix, centres: Matrix): Matrix {
  const result = product(points, centres);
  const { data } = result;
  const centreNorms = Float64Array.from(range(centres.rows), (centre) => squaredNorm(rowOf(centres, centre)));
  for (let point = 0, at = 0; point < points.rows; point++) {
    const norm = squaredNorm(rowOf(points, point));
    for (let centre = 0; centre < centres.rows; centre++, at++) data[at] = norm + centreNorms[centre] - 2 * data[at];
  }
  return result;
}

export function nearestCentre({ data, columns }: Matrix, point: number): number {
  let best = 0;
  let least = Infinity;
  for (let centre = 0, at = point * columns; centre < columns; centre++, at++) {
    if (data[at] < least) {
      least = data[at];
      best = centre;
    }
  }
  return best;
}

/** Draws `count` points, each likelier the farther it is from those before; fewer if no others differ. */
export function seedCentres(points: Matrix, count: number, random: Random): Matrix {
  const chosen = [Math.floor(random() * points.rows)];
  withKernels((kernels) => {
    const address = putMatrix(kernels, points);
    const gapsAddress = kernels.put(new Float32Array(points.rows).fill(Infinity));
    const gaps = kernels.view(Float32Array, gapsAddress, points.rows);
    while (chosen.length < count) {
      const total = kernels.closeGaps(
        address,
        points.rows,
        padded(points.columns),
        chosen[chosen.length - 1],
        gapsAddress,
      );
      if (total === 0) break;
      chosen.push(placeOfShare(gaps, (1 - random()) * total));
    }
  });
  return pickRows(points, chosen);
}

/** Where the running total of `values` reaches `share`. */
function placeOfShare(values: Float32Array, share: number): number {
  let place = 0;
  for (let left = share; place < values.length - 1 && left > values[place]; place++) left -= values[place];
  return place;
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
