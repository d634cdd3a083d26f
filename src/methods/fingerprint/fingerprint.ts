import { checkInteger, MeshkindError } from '../../base/errors.js';
import { recipeOf } from '../../descriptors/descriptors.js';
import { thinned } from '../../learn/codes.js';
import { mapQueries } from '../gallery.js';
import type { Method } from '../method.js';

import { fitExactly } from './exact.js';
import { fitAtRank, LEAST_RANK_A_CLASS } from './landmarks.js';
import { predictFingerprints, type State } from './scores.js';

export interface FingerprintOptions {
  /** Keep at most this many training meshes in the model. Default: all up to 7,000 meshes, and then 3,500. */
  rank?: number;
}

/** The list of the meshes then takes half of the 4 GB that Node allows itself. */
const TRAINING_LIMIT = 1_500_000;
/** Time grows with the square of the rank. Up to twice as many meshes, the exact solve is no dearer. */
const USUAL_RANK = 3500;
/** Its two matrices then take 3.2 GB. */
const MOST_RANK = 20_000;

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
