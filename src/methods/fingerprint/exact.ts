// The fit that keeps every training mesh.

import { pick } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { readValues } from '../../descriptors/descriptors.js';
import { blockLengths, type FingerprintSettings, modelSteps } from '../../descriptors/fingerprint.js';
import { fillKernel, thinned } from '../../learn/codes.js';
import { ridgeSystem, solveRidge, solveSmallRidge } from '../../learn/ridge.js';
import { tuneKernel } from '../../learn/ridge-tuning.js';
import type { Fitted, TrainingSet } from '../method.js';
import { fitReferences } from '../references.js';

import type { State } from './scores.js';

/** About the squared distance between a block's codes for two samplings of one shape. */
const SAMPLING_NOISE = 4000;

function layoutOf({ recipe }: TrainingSet): { blocks: number[]; steps: number[] } {
  const steps = modelSteps(recipe.settings as FingerprintSettings);
  return {
    blocks: blockLengths(recipe.settings as FingerprintSettings).map((length, block) => length / steps[block]),
    steps,
  };
}

export function fingerprintsOf(set: TrainingSet, rows?: number[]): Int8Array[] {
  const layout = layoutOf(set);
  return (rows ? pick(set.described, rows) : set.described).map((mesh) =>
    thinned(readValues(mesh) as Int8Array, layout),
  );
}

export async function fitExactly(set: TrainingSet, executor: Executor): Promise<Fitted<State>> {
  const { classCount } = set;
  const { blocks, steps } = layoutOf(set);
  const { referenceSet, order, codes, sample } = await fitReferences(
    { rows: fingerprintsOf(set), blocks, leastSpread: SAMPLING_NOISE },
    set,
    executor,
  );
  const tuned = await tuneKernel(sample, sample.labels, classCount, executor);
  const { scales, ridge } = tuned;

  const heldOutCount = sample.labels.length;
  const problem = { labels: pick(set.labels, order), classCount, ridge };
  const solveLarge = async () => {
    const kernel = ridgeSystem(order.length, classCount, executor);
    await fillKernel(kernel, codes, scales, executor);
    return solveRidge(kernel, { ...problem, heldOutCount }, executor);
  };
  const { weights, heldOutScores } =
    heldOutCount < order.length
      ? await solveLarge()
      : solveSmallRidge({ ...problem, distances: sample.distances, scales });
  return {
    learned: {
      settings: { ...referenceSet.settings, ...tuned, steps },
      tensors: { ...referenceSet.tensors, weights: weights.data },
    },
    references: order,
    heldOut: order.slice(-heldOutCount).map((row, index) => ({ row, scores: heldOutScores[index] })),
  };
}
