import { argMin, mean, sum } from '../base/arrays.js';
import { type Executor, inlineExecutor } from '../base/executor.js';

import { softmax } from './calibration.js';
import { fillFromDistances, type PairDistances } from './codes.js';
import type { Matrix } from './matrix.js';
import { ridgeSystem, solveRidge } from './ridge.js';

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
/** Each block is tried at these weights against the others' 1. */
const EMPHASES = [0.25, 4, 32];
/** A candidate must beat the default's loss by this much, in all and as a share, so that luck does not move it. */
const LEAST_GAIN = 0.5;
const LEAST_GAIN_SHARE = 0.02;
/** Turns scores near 0 and 1 into probabilities for the loss; real sets calibrate close to it. */
const LOSS_SHARPNESS = 9;

interface Trial extends KernelSettings {
  distances: Matrix[];
  labels: number[];
  classCount: number;
}

/** The summed log loss of leaving each example out. */
export async function leaveOneOutLoss({ distances, scales, ridge, labels, classCount }: Trial): Promise<number> {
  const size = labels.length;
  const system = ridgeSystem(size, classCount, inlineExecutor);
  fillFromDistances(system, distances, scales);
  const { heldOutScores } = await solveRidge(system, { labels, classCount, ridge, heldOutCount: size }, inlineExecutor);
  // Smoother fits give lower scores all round, which calibration will undo.
  const level = Math.max(0.1, mean(heldOutScores.map((scores) => Math.max(...scores))));
  return sum(
    heldOutScores.map((scores, row) => -Math.log(softmax(scores, LOSS_SHARPNESS / level)[labels[row]] + 1e-3)),
  );
}

/** Chooses the blocks' weights, and then the kernel's width and the ridge, by leave-one-out loss on these examples. */
export async function tuneKernel(
  { distances, spreads }: PairDistances,
  labels: number[],
  classCount: number,
  executor: Executor,
): Promise<KernelSettings> {
  const settingsOf = (weights: number[], { sharpness, ridge } = SMOOTHINGS[0]): KernelSettings => ({
    scales: weights.map((weight, block) => (sharpness * weight) / sum(weights) / spreads[block]),
    sharpness,
    ridge,
  });
  const lossesOf = (candidates: KernelSettings[]) =>
    executor.map(
      leaveOneOutLoss,
      candidates.map((settings) => ({ ...settings, distances, labels, classCount })),
    );
  const choose = ([usual, ...others]: number[]) =>
    argMin([usual - Math.min(LEAST_GAIN + LEAST_GAIN_SHARE * usual, usual / 4), ...others]);

  const even = distances.map(() => 1);
  const weightings = [even, ...even.flatMap((_, block) => EMPHASES.map((weight) => even.with(block, weight)))];
  const weightLosses = await lossesOf(weightings.map((weights) => settingsOf(weights)));
  const best = choose(weightLosses);
  const smoothings = SMOOTHINGS.map((smoothing) => settingsOf(weightings[best], smoothing));
  return smoothings[choose([weightLosses[best], ...(await lossesOf(smoothings.slice(1)))])];
}
