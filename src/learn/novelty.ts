import { mean, membersByClass, pick, sum } from '../base/arrays.js';

/** Two signs that a shape belongs to no class. */
export interface Signs {
  /** How far its scores are from a clean vote for one class: 0 for a clean vote, about 1 for none. */
  misfit: number;
  /** The log of its squared distance from the examples of its class. */
  remoteness: number;
}

export interface Novelty {
  /** For each class, the remoteness that few of its own examples pass. Some classes vary far more than others. */
  reach: number[];
  /** The strangeness past which a shape is unknown. */
  threshold: number;
}

/** The share of a model's own kind of shapes that it may call unknown. */
const FALSE_ALARMS = 0.03;
const REMOTENESS_WEIGHT = 0.5;
const REACH_DEVIATIONS = 1.7;
/** A class's deviation starts from this much, with the weight of this many examples. */
const PRIOR_DEVIATION = 0.5;
const PRIOR_EXAMPLES = 1;
/** A training set of very regular shapes does not make a near miss unknown. */
const LEAST_THRESHOLD = 0.45;
/** Divided by the number of examples and added to the threshold, since a few say little about the rest. */
const SMALL_SET_MARGIN = 1;

function strangeness({ misfit, remoteness }: Signs, reach: number): number {
  return misfit + REMOTENESS_WEIGHT * (remoteness - reach);
}

function reachOf(values: number[]): number {
  // A class with no held-out example may be as wide as the whole set, whose mean squared distance is 1.
  if (values.length === 0) return 0;
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2)) + PRIOR_EXAMPLES * PRIOR_DEVIATION ** 2;
  return centre + REACH_DEVIATIONS * Math.sqrt(squares / (values.length - 1 + PRIOR_EXAMPLES));
}

/** Sets the bar for `unknown` from the signs of held-out training examples. */
export function fitNovelty(signs: Signs[], labels: number[], classCount: number): Novelty {
  const reach = membersByClass(labels, classCount).map((rows) =>
    reachOf(pick(signs, rows).map((sign) => sign.remoteness)),
  );
  const sorted = signs.map((sign, row) => strangeness(sign, reach[labels[row]])).sort((a, b) => b - a);
  const quantile = sorted[Math.floor(FALSE_ALARMS * sorted.length)] ?? 0;
  return { reach, threshold: Math.max(quantile, LEAST_THRESHOLD) + SMALL_SET_MARGIN / (sorted.length + 1) };
}

export function isUnknown({ reach, threshold }: Novelty, signs: Signs, label: number): boolean {
  return strangeness(signs, reach[label]) > threshold;
}
