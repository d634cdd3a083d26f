// The default method: kernel ridge regression on fingerprints, tuned by leave-one-out on the training set.
import { argMax, pick, range, spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom } from '../base/random.js';
import { defaultRecipe } from '../descriptors/descriptors.js';
import { blockLengths, type FingerprintSettings } from '../descriptors/fingerprint.js';
import {
  type Codes,
  fillFromDistances,
  fillSimilarities,
  lowerStrips,
  pairDistances,
  similarities,
  sliceCodes,
  stackCodes,
  TILE_ROWS,
} from '../learn/codes.js';
import { createMatrix, product, rowOf } from '../learn/matrix.js';
import { neighbourhoodOf, ownRemoteness, type References } from '../learn/neighbours.js';
import { ridgeSystem, solveRidge } from '../learn/ridge.js';
import { type KernelSettings, tuneKernel } from '../learn/ridge-tuning.js';
import { balancedOrder } from '../learn/sampling.js';
import type { Method, Prediction } from './method.js';

interface State {
  settings: KernelSettings & { blocks: number[] };
  tensors: { references: Int8Array; labels: Int32Array; weights: Float32Array };
}

/** Tuning and calibration use this many examples at most; their cost is its cube. */
const HELD_OUT_LIMIT = 1000;
/** The kernel matrix then takes 1.6 GB, and the model 140 MB. */
const TRAINING_LIMIT = 20_000;

/** The distance from the scores to a 1 for the best class and 0 for the others. */
function misfit(scores: number[]): number {
  const best = argMax(scores);
  return Math.sqrt(sum(scores.map((score, label) => (label === best ? Math.max(0, 1 - score) : score) ** 2)));
}

function referencesOf({ settings: { blocks, scales, sharpness }, tensors }: State): References {
  return {
    codes: { data: tensors.references, rows: tensors.labels.length, blocks },
    labels: tensors.labels,
    scales,
    unit: sharpness,
  };
}

export function predictFingerprints({ state, queries }: { state: State; queries: Codes }): Prediction[] {
  const references = referencesOf(state);
  const count = references.codes.rows;
  const { weights } = state.tensors;
  const kernel = similarities(queries, references.codes, references.scales);
  const allScores = product(kernel, createMatrix(weights.length / count, count, weights));
  return range(queries.rows).map((query) => {
    const scores = [...rowOf(allScores, query)];
    return { scores, misfit: misfit(scores), ...neighbourhoodOf(references, rowOf(kernel, query), argMax(scores)) };
  });
}

/** The state with its references where every job can read them without a copy. */
function sharedState({ settings, tensors }: State, executor: Executor): State {
  const references = new Int8Array(executor.allocate(tensors.references.length));
  references.set(tensors.references);
  return { settings, tensors: { labels: tensors.labels.slice(), weights: tensors.weights.slice(), references } };
}

export const fingerprintMethod: Method<State> = {
  trainingLimit: TRAINING_LIMIT,
  recipe: () => defaultRecipe('fingerprint'),

  async fit({ recipe, values, labels: givenLabels, classCount, seed }, executor) {
    // The solver scores its last rows by leave-one-out, so an even sample of the classes goes there.
    const order = balancedOrder(givenLabels, classCount, seededRandom(seed)).reverse();
    const labels = pick(givenLabels, order);
    const blocks = blockLengths(recipe.settings as FingerprintSettings);
    const codes = stackCodes(pick(values as Int8Array[], order), blocks, executor.allocate);
    const heldOutCount = Math.min(order.length, HELD_OUT_LIMIT);
    const first = order.length - heldOutCount;
    const distances = await pairDistances(sliceCodes(codes, [first, order.length]), executor);
    const tuned = await tuneKernel(distances, labels.slice(first), classCount, executor);

    const kernel = ridgeSystem(order.length, classCount, executor);
    const strips = lowerStrips(codes).map(({ a, b, of }) => ({ a, b, scales: tuned.scales, target: of(kernel) }));
    if (first === 0) fillFromDistances(kernel, distances, tuned.scales);
    else await executor.map(fillSimilarities, strips);
    const remote = range(heldOutCount).map((index) =>
      ownRemoteness({ labels, unit: tuned.sharpness }, kernel, first + index),
    );
    const { weights, heldOutScores } = await solveRidge(
      kernel,
      { labels, classCount, ridge: tuned.ridge, heldOutCount },
      executor,
    );
    return {
      learned: {
        settings: { ...tuned, blocks },
        tensors: { references: codes.data, labels: Int32Array.from(labels), weights: weights.data },
      },
      references: order,
      heldOut: remote.map((distance, index) => {
        const scores = heldOutScores[index];
        return { row: order[first + index], scores, misfit: misfit(scores), remoteness: distance };
      }),
    };
  },

  async predict(learned, values, executor) {
    const state = values.length > TILE_ROWS ? sharedState(learned, executor) : learned;
    const jobs = spans(values.length, TILE_ROWS).map(([start, end]) => ({
      state,
      queries: stackCodes(values.slice(start, end) as Int8Array[], learned.settings.blocks),
    }));
    return (await executor.map(predictFingerprints, jobs)).flat();
  },
};
