// The default method: kernel ridge regression on fingerprints, tuned by leave-one-out on the training set.
import { pick } from '../base/arrays.js';
import { recipeOf } from '../descriptors/descriptors.js';
import { blockLengths, type FingerprintSettings } from '../descriptors/fingerprint.js';
import { type Codes, fillFromDistances, fillSimilarities, lowerStrips, similarities } from '../learn/codes.js';
import { createMatrix, product, rowOf } from '../learn/matrix.js';
import { nearestOf } from '../learn/neighbours.js';
import { ridgeSystem, solveRidge } from '../learn/ridge.js';
import { type KernelSettings, tuneKernel } from '../learn/ridge-tuning.js';
import { fitGallery, type Gallery, mapQueries, referenceCodes, unknownTo } from './gallery.js';
import type { Method, Prediction } from './method.js';

type State = Gallery & { settings: KernelSettings; tensors: { weights: Float32Array } };

/** The kernel matrix then takes 1.6 GB, and the model 140 MB. */
const TRAINING_LIMIT = 20_000;
/** About the squared distance between a block's codes for two samplings of one shape. */
const SAMPLING_NOISE = 4000;

export function predictFingerprints({ state, queries }: { state: State; queries: Codes }): Prediction[] {
  const references = referenceCodes(state);
  const { weights } = state.tensors;
  const kernel = similarities(queries, references, state.settings.scales);
  const scores = product(kernel, createMatrix(weights.length / references.rows, references.rows, weights));
  return unknownTo(state, queries).map((unknown, query) => ({
    scores: [...rowOf(scores, query)],
    unknown,
    nearest: nearestOf(rowOf(kernel, query), state.settings.sharpness),
  }));
}

export const fingerprintMethod: Method<State> = {
  trainingLimit: TRAINING_LIMIT,
  options: [],
  recipe: () => recipeOf('fingerprint'),

  async fit(set, executor) {
    const { classCount } = set;
    const blocks = blockLengths(set.recipe.settings as FingerprintSettings);
    const { gallery, order, codes, sample } = await fitGallery(
      { rows: set.values as Int8Array[], blocks, leastSpread: SAMPLING_NOISE },
      set,
      executor,
    );
    const tuned = await tuneKernel(sample, sample.labels, classCount, executor);
    const { scales, ridge } = tuned;

    const heldOutCount = sample.labels.length;
    const kernel = ridgeSystem(order.length, classCount, executor);
    if (heldOutCount === order.length) fillFromDistances(kernel, sample.distances, scales);
    else
      await executor.map(
        fillSimilarities,
        lowerStrips(codes).map(({ a, b, of }) => ({ a, b, scales, target: of(kernel) })),
      );
    const { weights, heldOutScores } = await solveRidge(
      kernel,
      { labels: pick(set.labels, order), classCount, ridge, heldOutCount },
      executor,
    );
    return {
      learned: { settings: { ...gallery.settings, ...tuned }, tensors: { ...gallery.tensors, weights: weights.data } },
      references: order,
      heldOut: order.slice(-heldOutCount).map((row, index) => ({ row, scores: heldOutScores[index] })),
    };
  },

  predict: (learned, values, executor) => mapQueries(predictFingerprints, learned, values as Int8Array[], executor),
};
