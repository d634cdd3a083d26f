// How much of one mesh lies on another in a given pose, and whether what does not is explained.
import { argMax, evenlyAmong, sum } from '../../base/arrays.js';
import type { Placement } from '../../mesh/scene.js';
import { inverted } from '../placements.js';
import type { PoseProposal } from './hinge-poses.js';
import type { Subject } from './subject.js';

/** Where the inner mesh was found. */
export interface Occurrence extends Omit<PoseProposal, 'votes'> {
  /** The share of the inner mesh's area that lies on the outer's surface. */
  share: number;
  /** The share that lies neither on it nor inside it. */
  missing: number;
  /** The greatest distance within that first share, in the outer's loaded unit. */
  gap: number;
}

export const COVERAGE_SAMPLES = 1024;
/** A few samples settle most cases. They may be off by this share. */
export const SCREENED = 64;
export const SCREEN_SLACK = 0.15;
/** A hole or a letter has little area but many faces, so a body's faces are probed by count. */
const PROBED_FACES = 3000;
/** Surfaces with the same triangles lie this near, in the inner mesh's radii: it is 0.015 mm on a part 100 mm long. */
export const TOUCHING = 5e-4;
/** Surface that is farther than this from the inner mesh was added to it. A revision moves its faces less. */
const APART = 0.025;
/** Less than this, as a share of the area, adds nothing to speak of. */
const LEAST_ADDED = 0.02;
/** Fusing buries part of a surface, and a piece that was cut off has caps, but this much must still show. */
export const LEAST_SHOWN = 0.4;
/**
 * How much may be missing: drain holes in a machined part, whose siblings share most of it; the soles of a figure; and
 * far more where faces were cut away, which leaves the surface open.
 */
const MAY_MISS = { machined: 0.03, sculpted: 0.1, cut: 0.4 };
/** Unless the outer mesh adds this many times what it lacks, the two only overlap. */
const ADDED_OVER_MISSING = 1.5;

export function shareOf(gaps: Float32Array, isCounted: (gap: number) => boolean): number {
  let count = 0;
  for (const gap of gaps) if (isCounted(gap)) count++;
  return count / gaps.length;
}

export function coverage(
  inner: Subject,
  outer: Subject,
  points: Float32Array,
  at: Omit<PoseProposal, 'votes'>,
  touching = TOUCHING,
): Occurrence {
  const { pose, scale, mirrored } = at;
  const limit = touching * inner.radius * scale;
  const gaps = outer.signedGaps(points, pose);
  return {
    pose,
    scale,
    mirrored,
    share: shareOf(gaps, (gap) => Math.abs(gap) <= limit),
    missing: shareOf(gaps, (gap) => gap > limit),
    gap: gaps.reduce((most, gap) => (Math.abs(gap) <= limit ? Math.max(most, Math.abs(gap)) : most), 0),
  };
}

/** Components that are absent whole, such as another print's supports, were not cut away. */
export function mayMiss(inner: Subject, outer: Subject, { votes }: PoseProposal): number {
  const usual = inner.isSculpted ? MAY_MISS.sculpted : MAY_MISS.machined;
  if (outer.isClosed || !(inner.isClosed || inner.isSculpted)) return usual;
  const touched = [...new Set(votes.map((vote) => vote.inner.component))].map(inner.components.at);
  return sum(touched.map((component) => inner.areaOf(component))) >= (1 - usual) * inner.area ? MAY_MISS.cut : usual;
}

function faceCentres(subject: Subject, component: number): Float32Array {
  const { positions, indices } = subject.arrays(subject.components.at(component));
  const faces = evenlyAmong(indices.length / 3, PROBED_FACES);
  const centres = new Float32Array(3 * faces.length);
  for (const [index, face] of faces.entries())
    for (let corner = 3 * face; corner < 3 * face + 3; corner++)
      for (let axis = 0; axis < 3; axis++) centres[3 * index + axis] += positions[3 * indices[corner] + axis] / 3;
  return centres;
}

export function componentsUnder({ votes }: PoseProposal): number[] {
  return [...new Set(votes.map(({ outer }) => outer.component))];
}

/**
 * Whether the body at this place is another machined part. It is a revision if it differs and yet has nothing fused to
 * it: another bore, another engraving. It is a sibling if it differs and also lacks part of the inner mesh.
 */
export function isOtherPart(inner: Subject, outer: Subject, proposal: PoseProposal, missing: number): boolean {
  const back = inverted(proposal.pose);
  const differing = componentsUnder(proposal).filter(
    (component) => !inner.touchesAll(faceCentres(outer, component), back, TOUCHING * inner.radius),
  );
  if (differing.length === 0) return false;
  if (missing > MAY_MISS.machined) return true;
  const bodies = differing.map(outer.components.at);
  const areas = bodies.map((body) => outer.areaOf(body));
  const largest = argMax(areas);
  const least = (LEAST_ADDED * inner.area * proposal.scale ** 2) / areas[largest];
  return !addsShare(inner, (count) => outer.samples(count, bodies[largest]), back, least);
}

/** Whether at least this share of a surface lies apart from the inner mesh. Distant points are slow, and a few often tell. */
function addsShare(inner: Subject, samples: (count: number) => Float32Array, back: Placement, least: number): boolean {
  const shareApart = (count: number) =>
    shareOf(inner.signedGaps(samples(count), back), (gap) => Math.abs(gap) > APART * inner.radius);
  return shareApart(SCREENED) >= least + SCREEN_SLACK || shareApart(COVERAGE_SAMPLES) >= least;
}

/** Whether the outer mesh is more than this one occurrence. If it is not, the two are copies or near copies. */
export function isMoreThan(inner: Subject, outer: Subject, { pose, scale, missing }: Occurrence): boolean {
  if (outer.area <= inner.area * scale ** 2) return false;
  return addsShare(
    inner,
    (count) => outer.samples(count),
    inverted(pose),
    Math.max(LEAST_ADDED, ADDED_OVER_MISSING * missing),
  );
}
