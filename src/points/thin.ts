// Brings a cloud of any size down to a few thousand points, by merging those that share a cell of a grid.

import { quantile } from '../base/quantile.js';
import { seededRandom } from '../base/random.js';
import { withKernels } from '../kernels/kernels.js';
import type { Cloud } from '../mesh/cloud.js';
import { pointsWithoutSpecks } from './specks.js';

export interface MergedPoints {
  positions: Float32Array;
  normals?: Float32Array;
  /** How many of the cloud's points each stands for. */
  masses: Float32Array;
  /** Which of these each of the cloud's points went into. */
  cells: Int32Array;
}

/** A thinned cloud has at most the points asked for, and at least this share of them. */
const LEAST_SHARE = 0.6;
const SEARCH_STEPS = 12;
/** Points closer than this share of the cloud's size are one point, written twice. */
const SAME_PLACE = 1e-5;

function gathered(values: Float32Array, numbers: ArrayLike<number>): Float32Array {
  const result = new Float32Array(3 * numbers.length);
  for (let place = 0; place < numbers.length; place++)
    for (let axis = 0; axis < 3; axis++) result[3 * place + axis] = values[3 * numbers[place] + axis];
  return result;
}

type Points = Pick<Cloud, 'positions' | 'normals'>;

export function subset({ positions, normals }: Points, numbers: ArrayLike<number>): Points {
  return { positions: gathered(positions, numbers), normals: normals && gathered(normals, numbers) };
}

/** At most `limit` points: one at random from each of as many equal runs. */
export function drawPoints(points: Points, limit: number): Points {
  const run = points.positions.length / 3 / limit;
  const random = seededRandom(limit);
  if (run <= 1) return points;
  return subset(
    points,
    new Uint32Array(limit).map((_, place) => (place + random()) * run),
  );
}

/** Each point's cell, counted from 0 in order of first use. */
export function cellsOf(positions: Float32Array, side: number): { cells: Int32Array; count: number } {
  const cells = withKernels((kernels) => {
    const count = positions.length / 3;
    return kernels.view(Int32Array, kernels.cellNumbers(kernels.put(positions), count, side), count).slice();
  });
  let last = -1;
  for (let point = 0; point < cells.length; point++) if (cells[point] > last) last = cells[point];
  return { cells, count: last + 1 };
}

function merged({ positions, normals }: Points, { cells, count }: ReturnType<typeof cellsOf>): MergedPoints {
  const masses = new Float32Array(count);
  const means = new Float32Array(3 * count);
  // Two sides of a wall may share a cell, so normals are not averaged.
  const firsts = new Uint32Array(count);
  for (let point = 0; point < cells.length; point++) {
    const cell = cells[point];
    if (masses[cell]++ === 0) firsts[cell] = point;
    for (let axis = 0; axis < 3; axis++)
      means[3 * cell + axis] += (positions[3 * point + axis] - means[3 * cell + axis]) / masses[cell];
  }
  return { positions: means, normals: normals && gathered(normals, firsts), masses, cells };
}

/** The diagonal of the box that holds most of the points. */
export function spanOf(positions: Float32Array): number {
  const ranges = [0, 1, 2].map(
    (axis) => quantile(positions.subarray(axis), 0.95, 3) - quantile(positions.subarray(axis), 0.05, 3),
  );
  return Math.hypot(...ranges);
}

/** At most `limit` points, no two at one place. */
export function thinPoints(points: Points, limit: number): MergedPoints {
  const { positions } = points;
  const span = spanOf(positions) || positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const distinct = positions.length / 3 <= 2 * limit && cellsOf(positions, SAME_PLACE * span);
  if (distinct && distinct.count <= limit) {
    const result = merged(points, distinct);
    return { ...result, masses: result.masses.fill(1) };
  }
  const wanted = ((1 + LEAST_SHARE) / 2) * limit;
  let side = span / Math.sqrt(wanted);
  for (let step = 0; ; step++) {
    const grid = cellsOf(positions, side);
    if (grid.count <= limit && (grid.count >= LEAST_SHARE * limit || step >= SEARCH_STEPS)) return merged(points, grid);
    // A surface's cells go with the square of their side, until most hold one point and the count changes less.
    const crowding = Math.min(1, 2 * (1 - grid.count / grid.cells.length) + 0.4);
    side *= Math.min(4, Math.max(0.25, (grid.count / wanted) ** (0.5 / crowding)));
  }
}

export function withoutSpecks(points: Points): Points {
  const kept = pointsWithoutSpecks(points.positions);
  return kept ? subset(points, kept) : points;
}
