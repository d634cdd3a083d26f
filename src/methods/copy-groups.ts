// Groups meshes that may be copies, in any pose, size, hand or format, so that no split parts them. It reads no mesh and
// proves nothing: it also joins close revisions, which would flatter a score just as well.
import RBush, { type BBox } from 'rbush';
import nearestPoints from 'rbush-knn';
import { range } from '../base/arrays.js';
import { readValues, type StoredDescription, sizeOf } from '../descriptors/descriptors.js';

/**
 * How far apart two meshes may be: their proportions, which are exact integrals, and their fingerprints, as a squared
 * distance. Sampling alone puts about 17,000 between two poses of one mesh, and seldom more than 30,000.
 */
interface Tolerance {
  gap: number;
  distance: number;
}

/** One surface, rounded or finely tessellated again. */
const SAME: Tolerance = { gap: 2e-4, distance: 48_000 };
/** A coarser tessellation or a revision. Only a group's first mesh draws these in, so that they form no chain. */
const SIMILAR: Tolerance = { gap: 4e-3, distance: 30_000 };
/** No mesh is farther than this from its group's first, however many small steps lead to it. */
const GROUP: Tolerance = { gap: 2 * SIMILAR.gap, distance: 2 * SAME.distance };
/** A mesh this close in proportions to one that can be found need not be found itself. */
const ROUNDING = 2e-6;

/** This many of a fingerprint's codes stay in memory, and rule out most pairs without a read from disk. */
const EXCERPT_LENGTH = 128;
/** A distance from so few codes may be this many times too large. */
const EXCERPT_SLACK = 2;
/** For each mesh, the most neighbours in proportions whose excerpts, and whose whole fingerprints, are compared. */
const MOST_EXCERPTS = 200;
const MOST_READS = 8;

/** The middle and the least extent, over the size. */
type Proportions = BBox & { row: number };

function proportionsOf(mesh: Pick<StoredDescription, 'extents'>, row: number): Proportions {
  const [, x, y] = mesh.extents.map((extent) => extent / sizeOf(mesh));
  return { minX: x, maxX: x, minY: y, maxY: y, row };
}

const gapBetween = (a: Proportions, b: Proportions) => Math.hypot(a.minX - b.minX, a.minY - b.minY);

function squaredDistance(a: Int8Array, b: Int8Array, [startA, startB, length] = [0, 0, a.length]): number {
  let total = 0;
  for (let at = 0; at < length; at++) {
    const difference = a[startA + at] - b[startB + at];
    total += difference * difference;
  }
  return total;
}

/** The rows that have another's proportions. No other can be a copy, so no other needs a fingerprint. */
export function possibleCopies(meshes: Pick<StoredDescription, 'extents'>[]): number[] {
  const points = meshes.map(proportionsOf);
  const tree = new RBush<Proportions>().load(points);
  return range(meshes.length).filter(
    (row) => nearestPoints(tree, points[row].minX, points[row].minY, 2, undefined, SIMILAR.gap).length > 1,
  );
}

/** For each of these fingerprints, the first row of its group. */
export function groupCopies(meshes: StoredDescription[]): number[] {
  const points = meshes.map(proportionsOf);
  const tree = new RBush<Proportions>();
  const excerpts = new Int8Array(meshes.length * EXCERPT_LENGTH);
  const groups = range(meshes.length);

  for (const [row, point] of points.entries()) {
    const codes = readValues(meshes[row]) as Int8Array;
    const step = codes.length / EXCERPT_LENGTH;
    for (let at = 0; at < EXCERPT_LENGTH; at++) excerpts[row * EXCERPT_LENGTH + at] = codes[Math.floor(at * step)];

    let [visits, reads] = [0, 0];
    const isWithin = ({ gap, distance }: Tolerance, other: number) => {
      if (gapBetween(point, points[other]) > gap) return false;
      const span: [number, number, number] = [row * EXCERPT_LENGTH, other * EXCERPT_LENGTH, EXCERPT_LENGTH];
      if (step * squaredDistance(excerpts, excerpts, span) > EXCERPT_SLACK * distance) return false;
      reads++;
      return squaredDistance(codes, readValues(meshes[other]) as Int8Array) <= distance;
    };
    const joins = (other: number) =>
      groups[other] === other
        ? isWithin(SAME, other) || isWithin(SIMILAR, other)
        : isWithin(SAME, other) && isWithin(GROUP, groups[other]);
    let match: Proportions | undefined;
    const endsSearch = (other: Proportions) => {
      if (joins(other.row)) match = other;
      return match !== undefined || ++visits >= MOST_EXCERPTS || reads >= MOST_READS;
    };
    nearestPoints(tree, point.minX, point.minY, 1, endsSearch, SIMILAR.gap);

    if (match) groups[row] = groups[match.row];
    if (!match || gapBetween(point, match) > ROUNDING) tree.insert(point);
  }
  return groups;
}
