// Joins the pieces that are left of a scene into its objects. A scan shows one object in several pieces where its
// nearer parts hide the joints, and a modeller leaves parts loose.
import { groupBy, range, sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { drawPoints } from '../thin.js';
import { pointMoments } from '../weights.js';
import { clearanceOf, isOver, type Support } from './supports.js';

export interface ScenePiece {
  /** Spread over its surface, in the scene's frame. */
  positions: Float32Array;
  area: number;
}

export const MAX_PIECES = 2000;
const PROBES = 200;
/**
 * Two pieces are one object if the gap between them is below a share of the larger's radius: one share for any two,
 * one where the smaller is a scrap beside it, and one where either hangs in the air.
 */
const GAP = { any: 0.12, scrap: 0.6, hanging: 1.2 };
const SCRAP_SHARE = 0.12;
/** A piece hangs if it is clear of every support by this share of the larger's radius. */
const HANGING = 0.15;
/** An object has at least this share of the largest one's area, and this share of it is over the first support. */
const LEAST_AREA = 0.02;
const LEAST_OVER = 0.2;

function measured({ positions: all, area }: ScenePiece, supports: Support[]) {
  const { positions } = drawPoints({ positions: all }, PROBES);
  const probes = range(positions.length / 3);
  const { centroid, radius } = pointMoments(positions, new Float32Array(probes.length).fill(1), area);
  return {
    positions,
    area,
    centroid,
    radius,
    reach: Math.max(
      ...probes.map((probe) => Math.hypot(...centroid.map((value, axis) => positions[3 * probe + axis] - value))),
    ),
    height: supports.length > 0 ? Math.min(...probes.map((probe) => clearanceOf(supports, positions, probe))) : 0,
    areaOver:
      (area * probes.filter((probe) => !supports[0] || isOver(supports[0], positions, probe)).length) / probes.length,
  };
}

function gapBetween(a: Float32Array, b: Float32Array): number {
  let least = Infinity;
  for (let i = 0; i < a.length; i += 3)
    for (let j = 0; j < b.length; j += 3)
      least = Math.min(least, (a[i] - b[j]) ** 2 + (a[i + 1] - b[j + 1]) ** 2 + (a[i + 2] - b[j + 2]) ** 2);
  return Math.sqrt(least);
}

/** The numbers of each object's pieces, the largest object first. Crumbs and the background are in none. */
export function joinPieces(given: ScenePiece[], supports: Support[]): number[][] {
  if (given.length > MAX_PIECES)
    throw new MeshkindError(
      'TOO_LARGE',
      `the scene's ${given.length} pieces are past the limit of ${MAX_PIECES}; crop it first`,
    );
  const pieces = given.map((piece) => measured(piece, supports));
  const pairs = pieces.flatMap((a, first) =>
    pieces.slice(0, first).flatMap((b, second) => {
      const apart = Math.hypot(
        a.centroid[0] - b.centroid[0],
        a.centroid[1] - b.centroid[1],
        a.centroid[2] - b.centroid[2],
      );
      const isNear = apart - a.reach - b.reach < GAP.hanging * Math.max(a.radius, b.radius);
      return isNear ? [{ first, second, gap: gapBetween(a.positions, b.positions) }] : [];
    }),
  );
  // The nearest pairs come first, so that a loose part goes to its own object, which then no longer hangs.
  const objectOf = pieces.map(({ area, radius, height }) => ({ area, radius, height }));
  for (const { first, second, gap } of pairs.sort((a, b) => a.gap - b.gap)) {
    const [large, small] = [objectOf[first], objectOf[second]].sort((a, b) => b.area - a.area);
    const radius = Math.max(large.radius, small.radius);
    const height = Math.max(large.height, small.height);
    const allowed =
      height > HANGING * radius ? GAP.hanging : small.area < SCRAP_SHARE * large.area ? GAP.scrap : GAP.any;
    if (large === small || gap > allowed * radius) continue;
    Object.assign(large, { area: large.area + small.area, radius, height: Math.min(large.height, small.height) });
    for (const piece of objectOf.keys()) if (objectOf[piece] === small) objectOf[piece] = large;
  }
  const objects = groupBy(range(pieces.length), (piece) => objectOf.indexOf(objectOf[piece]))
    .map((members) => ({
      members,
      area: objectOf[members[0]].area,
      over: sum(members.map((piece) => pieces[piece].areaOver)),
    }))
    .sort((a, b) => b.area - a.area);
  const standing = objects.filter(({ area, over }) => over >= LEAST_OVER * area);
  const kept = standing.length > 0 ? standing : objects;
  return kept.filter(({ area }) => area >= LEAST_AREA * kept[0].area).map(({ members }) => members);
}
