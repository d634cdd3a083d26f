// What a fingerprint model holds, and how it scores queries.
import { mean } from '../../base/arrays.js';
import { type Codes, similarities } from '../../learn/codes.js';
import { createMatrix, type Matrix, product, rowOf, toArrays } from '../../learn/matrix.js';
import { nearestOf } from '../../learn/neighbours.js';
import type { KernelSettings } from '../../learn/ridge-tuning.js';
import { compareWith, type ReferenceSet, referenceCodes } from '../references.js';
import { type Guess, isSmallSample, type StrangerTensors } from './strangers.js';
import type { CollectionTensors } from './unlabelled.js';

export type State = ReferenceSet & {
  /** A model without `steps` keeps every code, and one without a `collectionShare` saw no unlabelled mesh. */
  settings: KernelSettings & { steps?: number[]; collectionShare?: number };
  tensors: { weights: Float32Array } & Partial<StrangerTensors & CollectionTensors>;
};

function scoresOf(kernel: Matrix, { tensors: { weights } }: State): number[][] {
  return toArrays(product(kernel, createMatrix(weights.length / kernel.columns, kernel.columns, weights)));
}

export function scoreFingerprints({ state, queries }: { state: State; queries: Codes }): number[][] {
  return scoresOf(similarities(queries, referenceCodes(state), state.settings.scales), state);
}

export function predictFingerprints({ state, queries }: { state: State; queries: Codes }): Guess[] {
  const { kernel, strangeness, toSample } = compareWith(state, queries, state.settings.scales);
  const isSmall = isSmallSample(state.tensors.labels.length);
  return scoresOf(kernel, state).map((scores, query) => ({
    scores,
    strangeness: strangeness[query],
    meanDistances: isSmall ? toSample.map((distances) => mean(rowOf(distances, query))) : [],
    nearest: nearestOf(rowOf(kernel, query), state.settings.sharpness),
  }));
}
