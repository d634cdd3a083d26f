import { checkInteger, MeshkindError } from '../../base/errors.js';
import { recipeOf } from '../../descriptors/descriptors.js';
import { thinned } from '../../learn/codes.js';
import type { Method } from '../method.js';
import { mapQueries } from '../references.js';
import { fitExactly } from './exact.js';
import { fitAtRank, LEAST_RANK_A_CLASS } from './landmarks.js';
import { predictFingerprints, type State } from './scores.js';
import { MOST_RANK, TRAINING_LIMIT, USUAL_RANK } from './settings.js';
import { strangerChances } from './strangers.js';

export const fingerprintMethod: Method<State> = {
  trainingLimit: TRAINING_LIMIT,
  options: ['rank'],
  usualSharpness: 12,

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

  async predict(learned, queries, executor) {
    const rows = queries.map(({ values }) => thinned(values as Int8Array, learned.settings));
    // The other tensors need not be copied to every task.
    const { contexts, proportions, widths, ...tensors } = learned.tensors;
    const predictions = await mapQueries(predictFingerprints, { ...learned, tensors }, rows, executor);
    if (!contexts || !proportions || !widths) return predictions;
    const chances = strangerChances({ contexts, proportions, widths, labels: tensors.labels }, queries, predictions);
    return predictions.map((prediction, query) => ({ ...prediction, strangerChance: chances[query] }));
  },
};
