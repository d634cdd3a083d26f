import { argMax, mean, membersByClass, pick, range, rankDescending, sum } from '../base/arrays.js';

export interface ClassMetrics {
  label: string;
  precision: number;
  recall: number;
  fScore: number;
  /** Both are null for a class with no scored mesh. */
  meanRank: number | null;
  averagePrecision: number | null;
  support: number;
}

export interface Metrics {
  /** How many verdicts were scored. With repeats, a mesh counts each time that it is tested. */
  meshes: number;
  accuracy: number;
  errorRate: number;
  /** The mean of the classes' recalls. */
  balancedAccuracy: number;
  /** How often the true class was first or second. */
  top2: number;
  /** The mean place of the true class, from 1. */
  meanRank: number;
  /** The mean over classes of one-against-rest average precision. */
  meanAveragePrecision: number;
  /** The expected gap between the top probability and its accuracy, in 15 equal bins. */
  calibrationError: number;
  classes: string[];
  /** Counts, as `confusion[true][predicted]` in the order of `classes`. */
  confusion: number[][];
  perClass: ClassMetrics[];
}

const CALIBRATION_BINS = 15;

/** The mean of the precision at each relevant item. Tied scores count as one step, as in scikit-learn. */
export function averagePrecision(scores: number[], isRelevant: boolean[]): number {
  const order = rankDescending(scores);
  let found = 0;
  let counted = 0;
  let total = 0;
  for (const [place, item] of order.entries()) {
    found += Number(isRelevant[item]);
    if (scores[order[place + 1]] === scores[item]) continue;
    total += ((found - counted) * found) / (place + 1);
    counted = found;
  }
  return total / found;
}

function calibrationError(confidences: number[], hits: number[]): number {
  const gaps = new Float64Array(CALIBRATION_BINS);
  for (const [index, confidence] of confidences.entries()) {
    gaps[Math.min(CALIBRATION_BINS, Math.ceil(confidence * CALIBRATION_BINS)) - 1] += confidence - hits[index];
  }
  return sum(gaps.map(Math.abs)) / confidences.length;
}

/** Scores verdicts, each a probability for every class, against the true classes' numbers. */
export function computeMetrics(probabilities: number[][], truths: number[], classes: string[]): Metrics {
  const predicted = probabilities.map(argMax);
  const ranks = probabilities.map((row, index) => rankDescending(row).indexOf(truths[index]) + 1);
  const hits = ranks.map((rank) => Number(rank === 1));
  const confusion = classes.map(() => classes.map(() => 0));
  for (const [index, truth] of truths.entries()) confusion[truth][predicted[index]]++;

  const perClass = membersByClass(truths, classes.length).map((members, label): ClassMetrics => {
    const support = members.length;
    const right = confusion[label][label];
    const claimed = sum(confusion.map((row) => row[label]));
    return {
      label: classes[label],
      precision: right / (claimed || 1),
      recall: right / (support || 1),
      fScore: (2 * right) / (claimed + support || 1),
      meanRank: support ? mean(pick(ranks, members)) : null,
      averagePrecision: support
        ? averagePrecision(
            probabilities.map((row) => row[label]),
            truths.map((truth) => truth === label),
          )
        : null,
      support,
    };
  });
  const tested = perClass.filter(({ support }) => support > 0);
  return {
    meshes: truths.length,
    accuracy: mean(hits),
    errorRate: mean(hits.map((hit) => 1 - hit)),
    balancedAccuracy: mean(tested.map(({ recall }) => recall)),
    top2: mean(ranks.map((rank) => Number(rank <= 2))),
    meanRank: mean(ranks),
    meanAveragePrecision: mean(tested.map((entry) => entry.averagePrecision ?? 0)),
    calibrationError: calibrationError(
      range(truths.length).map((index) => probabilities[index][predicted[index]]),
      hits,
    ),
    classes,
    confusion,
    perClass,
  };
}
