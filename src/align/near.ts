// Whether two aligned meshes that differ are still versions of one thing.
import { usedBounds } from '../mesh/mesh.js';
import type { Placement } from '../mesh/scene.js';
import { meanGaps, type SurfacePair } from './pair.js';
import { placePoints } from './placements.js';

/** The mean distances the one way and the other, as shares of the root of the area, which a thin part has little of. */
const NEAR_GAPS = [0.009, 0.016];
const STAND_IN_GAPS = [0.03, 0.04];
const SAMPLES = 192;
/** A stand-in's box agrees to this share of the diagonal. */
const SAME_BOX = 0.035;
/** With each distance counted up to this many radii, the mean is at most this share of that: some of it touches. */
const TOUCHING = 0.02;
const UNTOUCHED_SHARE = 0.82;

function areWithin(pair: SurfacePair, pose: Placement, limits: number[]): boolean {
  const { area, radius } = pair.to.surface.mesh.moments;
  return meanGaps(pair, pose, SAMPLES)
    .sort((a, b) => a - b)
    .every((gap, place) => gap * radius <= limits[place] * Math.sqrt(area));
}

/** A mean distance one way, in radii, is enough to refuse most poses. */
export function mayBeNear({ to }: SurfacePair, meanGap: number): boolean {
  const { area, radius } = to.surface.mesh.moments;
  return meanGap * radius <= Math.max(...NEAR_GAPS) * Math.sqrt(area);
}

export function areNear(pair: SurfacePair, pose: Placement): boolean {
  return areWithin(pair, pose, NEAR_GAPS);
}

/**
 * Whether one mesh was made to stand in for the other, as a collision mesh is: as saved they fill one box and touch over
 * much of it, though hollows are filled in. No search has chosen the pose, so a looser fit is evidence enough.
 */
export function standsIn(pair: SurfacePair, saved: Placement): boolean {
  const [from, to] = [pair.from.surface, pair.to.surface];
  const slack = SAME_BOX * to.diagonal;
  if (Math.hypot(...saved.slice(12, 15)) > 4 * slack) return false;
  const own = usedBounds(from.vertices, from.mesh.indices);
  const [start, end] = [own.low, own.high].map((corner) => placePoints(corner, saved));
  const { low, high } = usedBounds(to.vertices, to.mesh.indices);
  const fillOneBox = low.every(
    (least, axis) =>
      Math.abs(Math.min(start[axis], end[axis]) - least) <= slack &&
      Math.abs(Math.max(start[axis], end[axis]) - high[axis]) <= slack,
  );
  return (
    fillOneBox &&
    meanGaps(pair, saved, SAMPLES, TOUCHING).every((gap) => gap <= UNTOUCHED_SHARE * TOUCHING) &&
    areWithin(pair, saved, STAND_IN_GAPS)
  );
}
