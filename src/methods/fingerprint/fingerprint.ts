import { checkInteger, MeshkindError } from '../../base/errors.js';
import { recipeOf } from '../../descriptors/descriptors.js';
import type { Method } from '../method.js';
import { mapQueries } from '../references.js';
import { fitExactly, modelCodes, tabulateFingerprints } from './exact.js';
import { fitAtRank, LEAST_RANK_A_CLASS } from './landmarks.js';
import { predictFingerprints, type State } from './scores.js';
import { MOST_RANK, TRAINING_LIMIT, USUAL_RANK } from './settings.js';
import { type StrangerTensors, strangerChances } from './strangers.js';
import type { CollectionTensors } from './unlabelled.js';

/** Up to this many classes. Among more, each class's score is lower, and the sharpness grows with their log. */
const USUAL_SHARPNESS = 12;
const FEW_CLASSES = 5;

/** Loaded on demand, so that a page fetches it only for a model that needs it. */
const unlabelled = () => import('./unlabelled.js');

export const fingerprintMethod: Method<State> = {
  trainingLimit: TRAINING_LIMIT,
  options: ['rank'],
  quickPairs: 1_500_000,

  recipe({ rank }) {
    checkInteger('rank', rank, 1, MOST_RANK);
    return recipeOf('fingerprint');
  },

  tabulate: (described, executor) => tabulateFingerprints({ recipe: recipeOf('fingerprint'), described }, executor),

  async fit(set, executor) {
    const least = LEAST_RANK_A_CLASS * set.classCount;
    const { rank } = set.options;
    if (rank !== undefined && rank < least)
      throw new MeshkindError('BAD_OPTION', `${set.classCount} classes need a rank of at least ${least}, not ${rank}`);
    const usual = Math.max(USUAL_RANK, 2 * least);
    const isExact = set.labels.length <= (rank ?? 2 * usual);
    const fitted = await (isExact ? fitExactly(set, executor) : fitAtRank(set, rank ?? usual, executor));
    const growth = Math.max(1, Math.log(set.classCount) / Math.log(FEW_CLASSES));
    if (!set.space) return { ...fitted, usualSharpness: USUAL_SHARPNESS * growth };
    const { tensors, share, heldOut } = await (await unlabelled()).learnCollection(fitted, set, set.space, executor);
    const learned = {
      settings: { ...fitted.learned.settings, collectionShare: share },
      tensors: { ...fitted.learned.tensors, ...tensors },
    };
    return { ...fitted, learned: share > 0 ? learned : fitted.learned, heldOut, usualSharpness: USUAL_SHARPNESS };
  },

  async predict({ settings, tensors }, queries, executor) {
    const rows = queries.map((query) => modelCodes(query, settings));
    // Only these need be copied to every task.
    const { references, labels, votes, weights } = tensors;
    const state = { settings, tensors: { references, labels, votes, weights } };
    const guesses = await mapQueries(predictFingerprints, state, rows, executor);
    const chances = tensors.contexts
      ? strangerChances({ ...(tensors as StrangerTensors), labels }, queries, guesses)
      : [];
    const alone = guesses.map((guess, query) => ({ ...guess, strangerChance: chances[query] }));
    const { collectionShare: share } = settings;
    if (!share) return alone;
    return (await unlabelled()).consultCollection(
      { tensors: tensors as CollectionTensors, share },
      queries,
      alone,
      executor,
    );
  },
};
