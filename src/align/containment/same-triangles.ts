// Finds a mesh in another that has kept most of its triangles: on a plate, supported, based, hollowed or cut up.
import { evenlyAmong, pick } from '../../base/arrays.js';
import { inverted } from '../placements.js';
import {
  COVERAGE_SAMPLES,
  componentsUnder,
  coverage,
  isOtherPart,
  LEAST_SHOWN,
  mayMiss,
  type Occurrence,
  SCREEN_SLACK,
  SCREENED,
  shareOf,
  TOUCHING,
} from './coverage.js';
import type { PoseProposal } from './hinge-poses.js';
import type { Subject } from './subject.js';

const MAX_FAILURES = 200;
/** A proposal is for a place that is taken if more than this share of a few of its hinges lie there. */
const REPEAT_HINGES = 16;
const REPEAT_SHARE = 0.55;
/** Two poses of a symmetric shape find shares that differ by this much. */
const AS_WELL = 0.002;
/** Pieces of one print have one scale, add this much each, and together leave little out. */
const SAME_SCALE = 0.002;
const LEAST_PIECE = 0.01;
const LEAST_REASSEMBLED = { machined: 0.97, sculpted: 0.85 };
/** The share of a machined piece that must lie on the whole or inside it. Pegs may not. */
const PIECE_INSIDE = 0.9;
/** Pieces are looked for only if this share of the inner mesh's keys voted for some pose. */
const LEAST_VOTED = 0.15;

/** An occurrence, and the outer mesh's components that it lies on. */
export interface WholeOccurrence extends Occurrence {
  components: number[];
}

/** One of the places that already hold most of a proposal's hinges between them, if they do. */
function placeTaken(
  inner: Subject,
  { votes }: PoseProposal,
  byComponent: Map<number, WholeOccurrence[]>,
): WholeOccurrence | undefined {
  const hinges = pick(votes, evenlyAmong(votes.length, REPEAT_HINGES)).map(({ outer }) => outer);
  const points = Float32Array.from(hinges.flatMap(({ middle }) => middle));
  const held = new Set<number>();
  for (const place of new Set(hinges.flatMap(({ component }) => byComponent.get(component) ?? []))) {
    for (const [hinge, gap] of inner.signedGaps(points, inverted(place.pose)).entries())
      if (Math.abs(gap) <= TOUCHING * inner.radius) held.add(hinge);
    if (held.size > REPEAT_SHARE * hinges.length) return place;
  }
  return undefined;
}

/** Every place where the inner mesh lies whole, once each. */
export function wholeOccurrences(inner: Subject, outer: Subject, proposals: PoseProposal[]): WholeOccurrence[] {
  if (proposals.length === 0) return [];
  const [few, many] = [inner.samples(SCREENED), inner.samples(COVERAGE_SAMPLES)];
  const proved = (proposal: PoseProposal, leastShare: number): Occurrence | undefined => {
    const allowed = mayMiss(inner, outer, proposal);
    const screened = coverage(inner, outer, few, proposal);
    if (screened.share < leastShare - SCREEN_SLACK || screened.missing > allowed + SCREEN_SLACK) return undefined;
    const found = coverage(inner, outer, many, proposal);
    const isFound = found.share >= leastShare && found.missing <= allowed;
    return isFound && (inner.isSculpted || !isOtherPart(inner, outer, proposal, found.missing)) ? found : undefined;
  };

  const places: WholeOccurrence[] = [];
  const byComponent = new Map<number, WholeOccurrence[]>();
  let failures = 0;
  for (const proposal of proposals) {
    if (failures > MAX_FAILURES) break;
    const taken = placeTaken(inner, proposal, byComponent);
    // A mirror is reported only if no rotation fits as well.
    if (taken && (!taken.mirrored || proposal.mirrored)) continue;
    const found = proved(proposal, taken ? taken.share - AS_WELL : LEAST_SHOWN);
    if (!found) failures++;
    else if (taken) Object.assign(taken, found);
    else {
      const place = { ...found, components: componentsUnder(proposal) };
      places.push(place);
      for (const component of place.components)
        byComponent.set(component, [...(byComponent.get(component) ?? []), place]);
    }
  }
  return places;
}

function liesInside(inner: Subject, outer: Subject, proposal: PoseProposal): boolean {
  return componentsUnder(proposal).every((component) => {
    const gaps = inner.signedGaps(outer.samples(SCREENED, outer.components.at(component)), inverted(proposal.pose));
    return shareOf(gaps, (gap) => gap <= TOUCHING * inner.radius) >= PIECE_INSIDE;
  });
}

/** The inner mesh put together from separate bodies of the outer, each in its own pose. It gives the first one's. */
export function cutUpOccurrence(inner: Subject, outer: Subject, proposals: PoseProposal[]): Occurrence | undefined {
  const voted = new Set(proposals.flatMap(({ votes }) => votes.map(({ key }) => key)));
  if (outer.components.bySize.length < 2 || voted.size < LEAST_VOTED * inner.sampledKeys.length) return undefined;
  const points = inner.samples(COVERAGE_SAMPLES);
  const covered = new Uint8Array(COVERAGE_SAMPLES);
  const used = new Set<number>();
  const pieces: PoseProposal[] = [];
  let [share, failures] = [0, 0];
  for (const proposal of proposals) {
    const components = componentsUnder(proposal);
    if (failures > MAX_FAILURES) break;
    if (
      components.some((component) => used.has(component)) ||
      Math.abs(proposal.scale / proposals[0].scale - 1) > SAME_SCALE
    )
      continue;
    failures++;
    if (!inner.isSculpted && !liesInside(inner, outer, proposal)) continue;
    const limit = TOUCHING * inner.radius * proposal.scale;
    const found = outer.signedGaps(points, proposal.pose).map((gap) => Number(Math.abs(gap) <= limit));
    const added =
      shareOf(
        found.filter((_, point) => !covered[point]),
        Boolean,
      ) *
      (1 - share);
    // Half of a symmetric shape also fits where the other half has been laid.
    if (!(added >= Math.max(LEAST_PIECE, shareOf(found, Boolean) / 2))) continue;
    for (const [point, isFound] of found.entries()) covered[point] |= isFound;
    for (const component of components) used.add(component);
    pieces.push(proposal);
    share += added;
    failures--;
  }
  if (pieces.length < 2 || share < LEAST_REASSEMBLED[inner.isSculpted ? 'sculpted' : 'machined']) return undefined;
  return { ...coverage(inner, outer, points, pieces[0]), share, missing: 1 - share };
}
