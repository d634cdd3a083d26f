import { argMax, mean, sum } from '../base/arrays.js';

/** Bounds on the sharpness, in units of the scores' usual range. The lower one keeps the ranking when scores are noise. */
const LEAST_SHARPNESS = 0.05;
const MOST_SHARPNESS = 200;
const BISECTIONS = 14;

export function softmax(scores: number[], sharpness = 1): number[] {
  const top = scores[argMax(scores)];
  const shares = scores.slice();
  let total = 0;
  for (let label = 0; label < shares.length; label++) {
    shares[label] = Math.exp(sharpness * (scores[label] - top));
    total += shares[label];
  }
  for (let label = 0; label < shares.length; label++) shares[label] /= total;
  return shares;
}

/** As `softmax(scores, sharpness)[label]`, which tuning asks for too often to make an array each time. */
export function probabilityOf(label: number, scores: ArrayLike<number>, sharpness: number): number {
  let total = 0;
  for (let other = 0; other < scores.length; other++) total += Math.exp(sharpness * (scores[other] - scores[label]));
  return 1 / total;
}

function expectedScore(scores: number[], top: number, sharpness: number): number {
  let total = 0;
  let weighted = 0;
  for (let label = 0; label < scores.length; label++) {
    const share = Math.exp(sharpness * (scores[label] - top));
    total += share;
    weighted += share * scores[label];
  }
  return weighted / total;
}

/** The mean of minus the log of the true class's probability. */
export function logLoss(scores: number[][], labels: number[], sharpness = 1): number {
  return mean(
    scores.map((row, index) => {
      const top = argMax(row);
      return sharpness * (row[top] - row[labels[index]]) - Math.log(probabilityOf(top, row, sharpness));
    }),
  );
}

/**
 * The softmax sharpness with the least log loss on held-out scores (temperature scaling, Guo et al. 2017).
 * As in Platt's method, n right answers in a row justify a confidence of (n + 1) / (n + 2) and no more.
 */
export function fitSharpness(scores: number[][], labels: number[]): number {
  if (scores.length === 0) return 1;
  const doubt = 1 / (scores.length + 2);
  const wanted = sum(
    scores.map((row, index) => (1 - doubt) * row[labels[index]] + doubt * Math.max(...row.toSpliced(labels[index], 1))),
  );
  const tops = scores.map((row) => row[argMax(row)]);
  const spread = mean(scores.map((row, index) => tops[index] - Math.min(...row))) || 1;
  // The loss is convex, and its slope is the expected score less the wanted one.
  let [low, high] = [LEAST_SHARPNESS / spread, MOST_SHARPNESS / spread];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = Math.sqrt(low * high);
    const expected = sum(scores.map((row, index) => expectedScore(row, tops[index], middle)));
    if (expected > wanted) high = middle;
    else low = middle;
  }
  return Math.sqrt(low * high);
}

/** A method's usual sharpness counts for as much as this many held-out examples. */
const USUAL_WEIGHT = 30;

/** Raises a sharpness that few examples set. They are few to begin with, and each is scored by a fit with fewer still. */
export function steadiedSharpness(fitted: number, examples: number, usual = fitted): number {
  return Math.max(fitted, fitted * (usual / fitted) ** (USUAL_WEIGHT / (USUAL_WEIGHT + examples)));
}

/** Moves the probabilities towards even ones until none is above `ceiling`, which keeps their order. */
export function capped(probabilities: number[], ceiling: number): number[] {
  const [top, even] = [Math.max(...probabilities), 1 / probabilities.length];
  if (top <= ceiling) return probabilities;
  return probabilities.map((probability) => even + ((probability - even) * (ceiling - even)) / (top - even));
}
