// The default method: kernel ridge regression on fingerprints, tuned by leave-one-out on the training set.
import { pick, rankDescending, spans } from '../base/arrays.js';
import { checkInteger, MeshkindError } from '../base/errors.js';
import type { Executor } from '../base/executor.js';
import { seededRandom, shuffled } from '../base/random.js';
import { recipeOf } from '../descriptors/descriptors.js';
import { blockLengths, type FingerprintSettings, modelSteps } from '../descriptors/fingerprint.js';
import { type Codes, fillKernel, similarities, stackCodes, thinned } from '../learn/codes.js';
import { solveLowRank } from '../learn/low-rank.js';
import { createMatrix, type Matrix, product, rowOf } from '../learn/matrix.js';
import { nearestOf } from '../learn/neighbours.js';
import { ridgeSystem, solveRidge, solveSmallRidge } from '../learn/ridge.js';
import { type KernelSettings, tuneKernel } from '../learn/ridge-tuning.js';
import { balancedOrder } from '../learn/sampling.js';
import { compareWith, fitGallery, type Gallery, mapQueries, referenceCodes, sampleSize } from './gallery.js';
import type { Fitted, Method, Prediction, TrainingSet } from './method.js';

type State = Gallery & {
  /** A model without `steps` keeps every code. */ settings: KernelSettings & { steps?: number[] };
  tensors: { weights: Float32Array };
};

export interface FingerprintOptions {
  /** Keep at most this many training meshes in the model. Default: all up to 7,000 meshes, and then 3,500. */
  rank?: number;
}

/** Past this the list of the meshes fills Node's default heap. */
const TRAINING_LIMIT = 2_000_000;
/** Time grows with the square of the rank. Up to twice as many meshes, the exact solve is no dearer. */
const USUAL_RANK = 3500;
const LEAST_RANK_A_CLASS = 2;
/** Its two matrices then take 3.2 GB. */
const MOST_RANK = 20_000;
/** This share of the landmarks is an even draw from the classes. The others are the meshes that those fit worst. */
const EVEN_SHARE = 1 / 3;
/** The worst fits are sought among this many meshes a landmark. Among more, they would be the wrong labels. */
const CANDIDATES_A_LANDMARK = 4;
/** About the squared distance between a block's codes for two samplings of one shape. */
const SAMPLING_NOISE = 4000;

function scoresOf(kernel: Matrix, { tensors: { weights } }: State): number[][] {
  const scores = product(kernel, createMatrix(weights.length / kernel.columns, kernel.columns, weights));
  return spans(scores.data.length, scores.columns).map((span) => [...scores.data.subarray(...span)]);
}

export function scoreFingerprints({ state, queries }: { state: State; queries: Codes }): number[][] {
  return scoresOf(similarities(queries, referenceCodes(state), state.settings.scales), state);
}

export function predictFingerprints({ state, queries }: { state: State; queries: Codes }): Prediction[] {
  const { kernel, unknown } = compareWith(state, queries, state.settings.scales);
  return scoresOf(kernel, state).map((scores, query) => ({
    scores,
    unknown: unknown[query],
    nearest: nearestOf(rowOf(kernel, query), state.settings.sharpness),
  }));
}

function layoutOf({ recipe }: TrainingSet): { blocks: number[]; steps: number[] } {
  const steps = modelSteps(recipe.settings as FingerprintSettings);
  return {
    blocks: blockLengths(recipe.settings as FingerprintSettings).map((length, block) => length / steps[block]),
    steps,
  };
}

function fingerprintsOf(set: TrainingSet, rows?: number[]): Int8Array[] {
  const layout = layoutOf(set);
  return (rows ? pick(set.described, rows) : set.described).map(({ values }) => thinned(values as Int8Array, layout));
}

async function fitExactly(set: TrainingSet, executor: Executor): Promise<Fitted<State>> {
  const { classCount } = set;
  const { blocks, steps } = layoutOf(set);
  const { gallery, order, codes, sample } = await fitGallery(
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
      settings: { ...gallery.settings, ...tuned, steps },
      tensors: { ...gallery.tensors, weights: weights.data },
    },
    references: order,
    heldOut: order.slice(-heldOutCount).map((row, index) => ({ row, scores: heldOutScores[index] })),
  };
}

/** The candidates, from the one whose class trails the most to the one whose class leads the most. */
async function worstFirst(state: State, set: TrainingSet, candidates: number[], executor: Executor): Promise<number[]> {
  const scores = await mapQueries(scoreFingerprints, state, fingerprintsOf(set, candidates), executor);
  const deficits = scores.map((row, place) => {
    const own = set.labels[candidates[place]];
    return Math.max(...row.toSpliced(own, 1)) - row[own];
  });
  return pick(candidates, rankDescending(deficits));
}

async function fitAtRank(set: TrainingSet, rank: number, executor: Executor): Promise<Fitted<State>> {
  const { labels, classCount } = set;
  const random = seededRandom(set.seed);
  const order = balancedOrder(labels, classCount, random);
  const even = order.slice(0, Math.max(Math.ceil(EVEN_SHARE * rank), LEAST_RANK_A_CLASS * classCount));
  const draft = await fitExactly(
    { ...set, described: pick(set.described, even), labels: pick(labels, even) },
    executor,
  );
  const candidates = shuffled(order.slice(even.length), random).slice(0, CANDIDATES_A_LANDMARK * rank);
  const hard = (await worstFirst(draft.learned, set, candidates, executor)).slice(0, rank - even.length);

  // The draft's references stay last, where its gallery looks for its sample.
  const references = [...hard, ...pick(even, draft.references)];
  const { settings, tensors } = draft.learned;
  const codesOf = (rows: number[]) => stackCodes(fingerprintsOf(set, rows), settings.blocks, executor.allocate);
  const landmarks = codesOf(references);
  const heldOut = order.slice(0, sampleSize(classCount));
  const { weights, heldOutScores } = await solveLowRank(
    { landmarks, scales: settings.scales, ridge: settings.ridge, labels, classCount, codesOf, heldOut },
    executor,
  );
  return {
    learned: { settings, tensors: { ...tensors, references: landmarks.data, weights: weights.data } },
    references,
    heldOut: heldOut.map((row, index) => ({ row, scores: heldOutScores[index] })),
  };
}

export const fingerprintMethod: Method<State> = {
  trainingLimit: TRAINING_LIMIT,
  options: ['rank'],

  recipe({ rank }) {
    checkInteger('rank', rank, 1, MOST_RANK);
    return recipeOf('fingerprint');
  },

  fit(set, executor) {
    const least = LEAST_RANK_A_CLASS * set.classCount;
    const { rank } = set.options;
    if (rank !== undefined && rank < least)
      throw new MeshkindError('BAD_OPTION', `${set.classCount} classes need a rank of at least ${least}, not ${rank}`);
    const usual = Math.max(USUAL_RANK, 2 * least);
    return set.labels.length <= (rank ?? 2 * usual)
      ? fitExactly(set, executor)
      : fitAtRank(set, rank ?? usual, executor);
  },

  predict: (learned, values, executor) =>
    mapQueries(
      predictFingerprints,
      learned,
      values.map((row) => thinned(row as Int8Array, learned.settings)),
      executor,
    ),
};
