// Lloyd's algorithm from k-means++ seeds (Arthur and Vassilvitskii 2007).
import { mean, range } from '../base/arrays.js';
import type { Random } from '../base/random.js';
import { createMatrix, type Matrix, pickRows, product, rowOf, squaredNorm } from './matrix.js';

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

/** Lowers each point's gap to its squared distance from the point `chosen`, and gives the gaps' total. */
function closeGaps({ data, rows, columns, stride }: Matrix, chosen: number, gaps: Float64Array): number {
  let total = 0;
  for (let point = 0; point < rows; point++) {
    let squared = 0;
    for (let k = 0; k < columns && squared < gaps[point]; k++) {
      const difference = data[point * stride + k] - data[chosen * stride + k];
      squared += difference * difference;
    }
    if (squared < gaps[point]) gaps[point] = squared;
    total += gaps[point];
  }
  return total;
}

/** Draws `count` points, each likelier the farther it is from those before; fewer if no others differ. */
export function seedCentres(points: Matrix, count: number, random: Random): Matrix {
  const gaps = new Float64Array(points.rows).fill(Infinity);
  const chosen = [Math.floor(random() * points.rows)];
  while (chosen.length < count) {
    let left = (1 - random()) * closeGaps(points, chosen[chosen.length - 1], gaps);
    if (left === 0) break;
    let point = 0;
    for (; point < points.rows - 1 && left > gaps[point]; point++) left -= gaps[point];
    chosen.push(point);
  }
  return pickRows(points, chosen);
}

function moveCentres(points: Matrix, centres: Matrix): Clustering {
  const { columns } = points;
  const distances = squaredDistances(points, centres);
  const sums = new Float64Array(centres.rows * columns);
  const counts = new Int32Array(centres.rows);
  const errors = new Float64Array(points.rows);
  for (let point = 0; point < points.rows; point++) {
    const centre = nearestCentre(distances, point);
    errors[point] = Math.max(0, distances.data[point * centres.rows + centre]);
    counts[centre]++;
    for (let k = 0; k < columns; k++) sums[centre * columns + k] += points.data[point * points.stride + k];
  }
  // A centre that has lost all its points stays where it is.
  const moved = centres.data.map((old, at) =>
    counts[Math.floor(at / columns)] ? sums[at] / counts[Math.floor(at / columns)] : old,
  );
  return { centres: createMatrix(centres.rows, columns, moved), error: mean(errors) };
}

export function kMeans(
  points: Matrix,
  seeds: Matrix,
  { maxRounds = 50, tolerance = 3e-3 }: KMeansOptions = {},
): Clustering {
  let current: Clustering = { centres: seeds, error: Infinity };
  for (let round = 0; round < maxRounds; round++) {
    const before = current.error;
    current = moveCentres(points, current.centres);
    if (current.error >= (1 - tolerance) * before) break;
  }
  return current;
}
