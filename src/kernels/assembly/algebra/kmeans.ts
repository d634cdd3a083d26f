// Points and centres are rows of `depth` floats. `depth` and the number of rows held are multiples of four.
import { largestLane, placeOf, sumOfLanes } from '../lanes';
import { array, mark, release, View, zeros } from '../memory';
import { multiplyRows } from './multiply';

/** This many points' scores stay in the first-level cache. */
const CHUNK = 32;

function squaredGap(a: View<f32>, b: View<f32>, depth: i32): f32 {
  let squares = f32x4.splat(0);
  for (let k = 0; k < depth; k += 4) {
    const difference = f32x4.sub(a.vector(k), b.vector(k));
    squares = f32x4.add(squares, f32x4.mul(difference, difference));
  }
  return sumOfLanes(squares);
}

/** Lowers each point's gap to its squared distance from the point `chosen`, and returns the gaps' total. */
export function closeGaps(points: View<f32>, count: i32, depth: i32, chosen: i32, gaps: View<f32>): f64 {
  let total: f64 = 0;
  for (let point = 0; point < count; point++) {
    const gap = squaredGap(points.from(point * depth), points.from(chosen * depth), depth);
    gaps[point] = select(gap, gaps[point], gap < gaps[point]);
    total += gaps[point];
  }
  return total;
}

/** Moves each centre to the mean of the points nearest to it, and returns their mean squared distance beforehand. */
export function moveCentres(points: View<f32>, count: i32, centres: View<f32>, centreCount: i32, depth: i32): f64 {
  const start = mark();
  const columns = (centreCount + 3) & ~3;
  const sums = zeros<f32>(centreCount * depth);
  const members = zeros<i32>(centreCount);
  const scores = array<f32>(CHUNK * columns);
  // The nearest centre c has the highest 2 p·c − c·c. The sums are still zero, and serve as the origin.
  const offsets = array<f32>(columns);
  for (let centre = 0; centre < columns; centre++) {
    offsets[centre] = centre < centreCount ? -squaredGap(centres.from(centre * depth), sums, depth) : -Infinity;
  }
  let error: f64 = 0;
  for (let first = 0; first < count; first += CHUNK) {
    const rows = min(CHUNK, count - first);
    for (let row = 0; row < CHUNK; row++)
      for (let k = 0; k < columns; k += 4) scores.setVector(row * columns + k, offsets.vector(k));
    multiplyRows<f32>(points.from(first * depth), (rows + 1) & ~1, centres, columns, depth, scores, 2, false);
    for (let row = 0; row < rows; row++) {
      const own = scores.from(row * columns);
      const point = points.from((first + row) * depth);
      let tops = own.vector(0);
      for (let k = 4; k < columns; k += 4) tops = f32x4.pmax(tops, own.vector(k));
      const centre = placeOf(own, largestLane(tops));
      error += squaredGap(point, centres.from(centre * depth), depth);
      members[centre] += 1;
      const sum = sums.from(centre * depth);
      for (let k = 0; k < depth; k += 4) sum.setVector(k, f32x4.add(sum.vector(k), point.vector(k)));
    }
  }
  for (let centre = 0; centre < centreCount; centre++) {
    // A centre that has lost all its points stays where it is.
    if (members[centre] === 0) continue;
    for (let k = centre * depth; k < (centre + 1) * depth; k++) centres[k] = sums[k] / f32(members[centre]);
  }
  release(start);
  return error / count;
}
