// Size never moves probability between groups of classes, only within one, so all other classes ignore scale.
import { mean, pick, range, sum } from '../base/arrays.js';
import { softmax } from '../learn/calibration.js';
import type { Vector } from '../mesh/mesh.js';
import { type ClassPair, groupPairs } from './confusion.js';

export const SIZE_MODES = ['auto', 'ignore', 'use'] as const;
export type SizeMode = (typeof SIZE_MODES)[number];
export const DEFAULT_SIZE_MODE: SizeMode = 'auto';

/** A training mesh's size, and its group of copies. */
interface Sized {
  extents: Vector;
  group: number;
}

/** A class's log extents, axis by axis. */
export interface SizeProfile {
  centre: number[];
  spread: number[];
}

/** Classes among which size helps to decide, each with its profile. */
export type SizeGroup = (SizeProfile & { label: number })[];

/** Sizes within about this share of each other count as the same. */
const LEAST_SPREAD = 0.04;
/** Student's t with few degrees of freedom: an odd size is unlikely, never impossible. */
const FREEDOM = 4;
/** Size settles a pair only if it gets this share of each class right. */
const CLEAR_SUCCESS = 0.85;
/** The leave-one-out check of a pair is quadratic, so it looks at this many examples a class. */
const CHECKED_EXAMPLES = 100;
/** A thickness below this share of the length is as good as flat. */
const FLAT = 0.002;
/** A size is foreign to a class past this many of its spreads, and this ratio more. */
const REACH_SPREADS = 3;
const REACH_RATIO = 1.15;

function logSize(extents: Vector): number[] {
  return extents.map((extent) => Math.log(extent + FLAT * extents[0]));
}

function profileOf(examples: Sized[]): SizeProfile {
  const sizes = examples.map(({ extents }) => logSize(extents));
  const axes = range(3).map((axis) => sizes.map((size) => size[axis]));
  const centre = axes.map(mean);
  const spread = axes.map((values, axis) =>
    Math.sqrt(mean(values.map((value) => (value - centre[axis]) ** 2)) + LEAST_SPREAD ** 2),
  );
  return { centre, spread };
}

export function logLikelihood({ centre, spread }: SizeProfile, extents: Vector): number {
  return sum(
    logSize(extents).map((value, axis) => {
      const deviations = (value - centre[axis]) / spread[axis];
      return -Math.log(spread[axis]) - ((FREEDOM + 1) / 2) * Math.log1p(deviations ** 2 / FREEDOM);
    }),
  );
}

/** Two of the three extents must be within reach: a bolt may be longer than any in training, but not thicker. */
export function isUsualSize({ centre, spread }: SizeProfile, extents: Vector): boolean {
  const reached = logSize(extents).filter(
    (value, axis) => Math.abs(value - centre[axis]) <= REACH_SPREADS * spread[axis] + Math.log(REACH_RATIO),
  );
  return reached.length >= 2;
}

/** A class of one shape keeps it, since it has no other to be measured by. */
function profileWithout(examples: Sized[], group: number): SizeProfile {
  const others = examples.filter((example) => example.group !== group);
  return profileOf(others.length > 0 ? others : examples);
}

function recognises(own: Sized[], rivals: Sized[]): boolean {
  const rival = profileOf(rivals);
  const checked = own.slice(0, CHECKED_EXAMPLES);
  const hits = checked.filter(
    ({ extents, group }) => logLikelihood(profileWithout(checked, group), extents) > logLikelihood(rival, extents),
  );
  return hits.length >= CLEAR_SUCCESS * checked.length;
}

/** Decides where size is used, given each class's sizes and the pairs that shape confuses. */
export function fitSize(
  mode: SizeMode,
  sizes: Sized[][],
  confused: ClassPair[],
): { groups: SizeGroup[]; unresolved: ClassPair[] } {
  const isSettled = ([a, b]: ClassPair) => recognises(sizes[a], sizes[b]) && recognises(sizes[b], sizes[a]);
  const settled = mode === 'ignore' ? [] : confused.filter(isSettled);
  const groups = mode === 'use' ? [range(sizes.length)] : groupPairs(settled);
  return {
    groups: groups.map((labels) => labels.map((label) => ({ label, ...profileOf(sizes[label]) }))),
    unresolved: confused.filter((pair) => !settled.includes(pair)),
  };
}

/** The groups as they would be had training not seen some copies. One mesh hardly moves a large class, which stays. */
export function groupsWithout(groups: SizeGroup[], sizes: Sized[][], copyGroup: number): SizeGroup[] {
  const isMoved = (own: Sized[]) => own.length <= CHECKED_EXAMPLES && own.some(({ group }) => group === copyGroup);
  return groups.map((group) =>
    group.map((profile) =>
      isMoved(sizes[profile.label]) ? { ...profile, ...profileWithout(sizes[profile.label], copyGroup) } : profile,
    ),
  );
}

/** Shares out each group's probability again, by shape and size together. */
export function weighBySize(probabilities: number[], groups: SizeGroup[], extents: Vector): number[] {
  const result = [...probabilities];
  for (const group of groups) {
    const byShape = pick(
      probabilities,
      group.map(({ label }) => label),
    );
    const shares = softmax(
      group.map((profile, index) => Math.log(byShape[index] + Number.MIN_VALUE) + logLikelihood(profile, extents)),
    );
    const total = sum(byShape);
    for (const [index, { label }] of group.entries()) result[label] = total * shares[index];
  }
  return result;
}
