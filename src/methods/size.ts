// Size never moves probability between groups of classes, only within one, so all other classes ignore scale.
import { mean, pick, range, sum } from '../base/arrays.js';
import { softmax } from '../learn/calibration.js';
import type { Vector } from '../mesh/mesh.js';
import { type ClassPair, groupPairs } from './confusion.js';

export const SIZE_MODES = ['auto', 'ignore', 'use'] as const;
export type SizeMode = (typeof SIZE_MODES)[number];

/** A class's log extents, axis by axis. */
interface SizeProfile {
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

function logSize(extents: Vector): number[] {
  return extents.map((extent) => Math.log(extent + FLAT * extents[0]));
}

function profileOf(examples: Vector[]): SizeProfile {
  const sizes = examples.map(logSize);
  const axes = range(3).map((axis) => sizes.map((size) => size[axis]));
  const centre = axes.map(mean);
  const spread = axes.map((values, axis) =>
    Math.sqrt(mean(values.map((value) => (value - centre[axis]) ** 2)) + LEAST_SPREAD ** 2),
  );
  return { centre, spread };
}

function logLikelihood({ centre, spread }: SizeProfile, extents: Vector): number {
  return sum(
    logSize(extents).map((value, axis) => {
      const deviations = (value - centre[axis]) / spread[axis];
      return -Math.log(spread[axis]) - ((FREEDOM + 1) / 2) * Math.log1p(deviations ** 2 / FREEDOM);
    }),
  );
}

function recognises(own: Vector[], rivals: Vector[]): boolean {
  const rival = profileOf(rivals);
  const checked = own.slice(0, CHECKED_EXAMPLES);
  const hits = checked.filter((extents, index) => {
    const others = checked.length > 1 ? checked.toSpliced(index, 1) : checked;
    return logLikelihood(profileOf(others), extents) > logLikelihood(rival, extents);
  });
  return hits.length >= CLEAR_SUCCESS * checked.length;
}

/** Decides where size is used, given each class's extents and the pairs that shape confuses. */
export function fitSize(
  mode: SizeMode,
  extents: Vector[][],
  confused: ClassPair[],
): { groups: SizeGroup[]; unresolved: ClassPair[] } {
  const isSettled = ([a, b]: ClassPair) => recognises(extents[a], extents[b]) && recognises(extents[b], extents[a]);
  const settled = mode === 'ignore' ? [] : confused.filter(isSettled);
  const groups = mode === 'use' ? [range(extents.length)] : groupPairs(settled);
  return {
    groups: groups.map((labels) => labels.map((label) => ({ label, ...profileOf(extents[label]) }))),
    unresolved: confused.filter((pair) => !settled.includes(pair)),
  };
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
