// Points and centres are rows of `depth` floats. `depth` and the number of rows held are multiples of four.
import { largestLane, placeOf, sumOfLanes } from '../lanes';
import { array, mark, release, View, zeros } from '../memory';
import { negativeExp } from './distances';
import { multiplyRows } from './multiply';

/** This many points' scores stay in the first-level cache. */
const CHUNK = 32;
/** A centre this many times `softness` behind the nearest gets no share of a vote. */
const NEGLIGIBLE: f32 = 16;

function squaredGap(a: View<f32>, b: View<f32>, depth: i32): f32 {
  let squares = f32x4.splat(0);
  for (let k = 0; k < depth; k += 4) {
    const difference = f32x4.sub(a.vector(k), b.vector(k));
    squares = f32x4.add(squares, f32x4.mul(difference, difference));
  }
  return sumOfLanes(squares);
}

/** Lowers each point's gap to its squared distance from the point `chosen`, and returns the gaps' total. */
function closeGaps(points: View<f32>, count: i32, depth: i32, chosen: i32, gaps: View<f32>): f64 {
  let total: f64 = 0;
  for (let point = 0; point < count; point++) {
    const gap = squaredGap(points.from(point * depth), points.from(chosen * depth), depth);
    gaps[point] = select(gap, gaps[point], gap < gaps[point]);
    total += gaps[point];
  }
  return total;
}

/**
 * Draws the point that follows `chosen` in k-means++, by a number `share` in (0, 1]. `gaps` start as Infinity, and keep
 * each point's squared distance from those drawn before. Returns −1 if no other point differs.
 */
export function drawSeed(points: View<f32>, count: i32, depth: i32, chosen: i32, gaps: View<f32>, share: f64): i32 {
  const total = closeGaps(points, count, depth, chosen, gaps);
  if (total === 0) return -1;
  let place = 0;
  for (let left = share * total; place < count - 1 && left > gaps[place]; place++) left -= gaps[place];
  return place;
}

/** −c·c for each centre c, and −Infinity for the padding. */
function centreOffsets(centres: View<f32>, centreCount: i32, columns: i32, depth: i32): View<f32> {
  const origin = zeros<f32>(depth);
  const offsets = array<f32>(columns);
  for (let centre = 0; centre < columns; centre++)
    offsets[centre] = centre < centreCount ? -squaredGap(centres.from(centre * depth), origin, depth) : -Infinity;
  return offsets;
}

/** Writes 2 p·c − c·c for up to CHUNK points p and each centre c. It is p·p less their squared distance. */
function scoreChunk(
  points: View<f32>,
  rows: i32,
  centres: View<f32>,
  offsets: View<f32>,
  columns: i32,
  depth: i32,
  scores: View<f32>,
): void {
  for (let row = 0; row < CHUNK; row++)
    for (let k = 0; k < columns; k += 4) scores.setVector(row * columns + k, offsets.vector(k));
  multiplyRows<f32>(points, (rows + 1) & ~1, centres, columns, depth, scores, 2, false);
}

function topScore(scores: View<f32>, columns: i32): f32 {
  let tops = scores.vector(0);
  for (let k = 4; k < columns; k += 4) tops = f32x4.pmax(tops, scores.vector(k));
  return largestLane(tops);
}

/** Moves each centre to the mean of the points nearest to it, and returns their mean squared distance beforehand. */
export function moveCentres(points: View<f32>, count: i32, centres: View<f32>, centreCount: i32, depth: i32): f64 {
  const start = mark();
  const columns = (centreCount + 3) & ~3;
  const sums = zeros<f32>(centreCount * depth);
  const members = zeros<i32>(centreCount);
  const scores = array<f32>(CHUNK * columns);
  const offsets = centreOffsets(centres, centreCount, columns, depth);
  let error: f64 = 0;
  for (let first = 0; first < count; first += CHUNK) {
    const rows = min(CHUNK, count - first);
    scoreChunk(points.from(first * depth), rows, centres, offsets, columns, depth, scores);
    for (let row = 0; row < rows; row++) {
      const own = scores.from(row * columns);
      const point = points.from((first + row) * depth);
      const centre = placeOf(own, topScore(own, columns));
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

/** Shares one vote among the centres, by exp(−squared distance / softness). It overwrites `scores`. */
function addSoftVote(votes: View<f32>, scores: View<f32>, columns: i32, softness: f32): void {
  const top = f32x4.splat(topScore(scores, columns));
  let totals = f32x4.splat(0);
  for (let k = 0; k < columns; k += 4) {
    const behind = f32x4.div(f32x4.sub(top, scores.vector(k)), f32x4.splat(softness));
    const share = v128.and(negativeExp(behind), f32x4.lt(behind, f32x4.splat(NEGLIGIBLE)));
    scores.setVector(k, share);
    totals = f32x4.add(totals, share);
  }
  const total = f32x4.splat(sumOfLanes(totals));
  for (let k = 0; k < columns; k += 4)
    votes.setVector(k, f32x4.add(votes.vector(k), f32x4.div(scores.vector(k), total)));
}

/** Each point adds 1 to its owner's padded row of `votes`: to its nearest centre if `softness` is 0, and else shared. */
export function castVotes(
  points: View<f32>,
  count: i32,
  centres: View<f32>,
  centreCount: i32,
  depth: i32,
  softness: f32,
  owners: View<i32>,
  votes: View<f32>,
): void {
  const start = mark();
  const columns = (centreCount + 3) & ~3;
  const scores = array<f32>(CHUNK * columns);
  const offsets = centreOffsets(centres, centreCount, columns, depth);
  for (let first = 0; first < count; first += CHUNK) {
    const rows = min(CHUNK, count - first);
    scoreChunk(points.from(first * depth), rows, centres, offsets, columns, depth, scores);
    for (let row = 0; row < rows; row++) {
      const own = scores.from(row * columns);
      const bag = votes.from(owners[first + row] * columns);
      if (softness === 0) bag[placeOf(own, topScore(own, columns))] += 1;
      else addSoftVote(bag, own, columns, softness);
    }
  }
  release(start);
}
