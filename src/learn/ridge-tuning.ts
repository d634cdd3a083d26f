import { argMax, argMin, mean, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';

import { probabilityOf } from './calibration.js';
import { placeOfLargest, rowOf } from './matrix.js';
import { lastOfSample, type Sample, type SmallRidgeProblem, solveSmallRidge } from './ridge.js';

export interface KernelSettings {
  /** What multiplies each block's squared distance. */
  scales: number[];
  /** Minus the log of the similarity of an average pair. */
  sharpness: number;
  ridge: number;
}

/** The first is the default. */
const SMOOTHINGS = [
  { sharpness: 0.25, ridge: 0.015 },
  { sharpness: 0.15, ridge: 0.003 },
  { sharpness: 0.15, ridge: 0.04 },
  { sharpness: 1, ridge: 0.02 },
];
/** Each block is tried at this weight against the others' 1. Then the best is tried at more, and the worst at less. */
const EMPHASIS = 4;
const STRONG_EMPHASIS = 48;
const WEAK_EMPHASIS = 0.25;
/** A candidate must beat the default's loss by this much, in all and as a share, so that luck does not move it. */
const LEAST_GAIN = 0.5;
const LEAST_GAIN_SHARE = 0.02;
/** What suits a few of the examples may not suit them all, so the share grows with those that are left out, up to this. */
const MOST_GAIN_SHARE = 0.1;
/** Turns scores near 0 and 1 into probabilities for the loss; real sets calibrate close to it. */
const LOSS_SHARPNESS = 9;

/** Each candidate costs the cube of the examples that it is tried on. */
const TUNING_ROWS = 600;
const TUNING_ROWS_A_CLASS = 4;

/** The summed log loss of leaving each example out, with its copies. */
export function leaveOneOutLoss(trial: SmallRidgeProblem): number {
  const { labels } = trial;
  const { heldOut } = solveSmallRidge(trial);
  const rows = labels.map((_, row) => rowOf(heldOut, row));
  // Smoother fits give lower scores all round, which calibration will undo.
  const sharpness = LOSS_SHARPNESS / Math.max(0.1, mean(rows.map((scores) => scores[placeOfLargest(scores)])));
  return sum(rows.map((scores, row) => -Math.log(probabilityOf(labels[row], scores, sharpness) + 1e-3)));
}

/** Chooses the blocks' weights, and then the kernel's width and the ridge, by leave-one-out loss on a sample of the examples. */
export async function tuneKernel(sample: Sample, exampleCount: number, executor: Executor): Promise<KernelSettings> {
  const { classCount, spreads } = sample;
  const { distances, labels, together } = lastOfSample(sample, Math.max(TUNING_ROWS, TUNING_ROWS_A_CLASS * classCount));
  const settingsOf = (weights: number[], { sharpness, ridge } = SMOOTHINGS[0]): KernelSettings => ({
    scales: weights.map((weight, block) => (sharpness * weight) / sum(weights) / spreads[block]),
    sharpness,
    ridge,
  });
  const lossesOf = (candidates: KernelSettings[]) =>
    executor.map(
      leaveOneOutLoss,
      candidates.map((settings) => ({ ...settings, distances, labels, classCount, together })),
    );
  const share = Math.min(MOST_GAIN_SHARE, (LEAST_GAIN_SHARE * exampleCount) / labels.length);
  const choose = ([usual, ...others]: number[]) =>
    argMin([usual - Math.min(LEAST_GAIN + share * usual, usual / 4), ...others]);

  const even = distances.map(() => 1);
  const weightings = [even, ...even.map((_, block) => even.with(block, EMPHASIS))];
  const weightLosses = await lossesOf(weightings.map((weights) => settingsOf(weights)));
  const byBlock = weightLosses.slice(1);
  const further = [even.with(argMin(byBlock), STRONG_EMPHASIS), even.with(argMax(byBlock), WEAK_EMPHASIS)];
  weightings.push(...further);
  weightLosses.push(...(await lossesOf(further.map((weights) => settingsOf(weights)))));
  const best = choose(weightLosses);
  const smoothings = SMOOTHINGS.map((smoothing) => settingsOf(weightings[best], smoothing));
  return smoothings[choose([weightLosses[best], ...(await lossesOf(smoothings.slice(1)))])];
}
