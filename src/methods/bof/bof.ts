// Tabia, Colot, Daoudi and Vandeborre, "Non-rigid 3D shape classification using bag-of-feature techniques".

import { argMin, range, spans } from '../../base/arrays.js';
import { inlineExecutor } from '../../base/executor.js';
import { seededRandom, shuffled } from '../../base/random.js';
import { readValues, recipeOf } from '../../descriptors/descriptors.js';
import type { PatchSettings } from '../../descriptors/patches.js';
import { kMeans, seedCentres } from '../../learn/kmeans.js';
import { createMatrix, type Matrix, pickRows } from '../../learn/matrix.js';
import { stratifiedFolds } from '../../learn/sampling.js';
import type { Method } from '../method.js';
import { consultReferences, fitReferences, mapQueries, type ReferenceSet } from '../references.js';
import { type Alphabet, bagCodes, countKeyshapes, type PatchPoints, patchPoints } from './bags.js';
import {
  type Choices,
  type ClassifierTensors,
  classifierScores,
  fitClassifier,
  type Validation,
  validateClassifier,
} from './classifiers.js';
import { BAYES_OPTIONS, type BofSettings, bofSettings, type ClassifierKind, SVM_OPTIONS } from './settings.js';

type State = ReferenceSet & {
  settings: BofSettings &
    Choices & {
      softness: number;
      /** Unlike meshes often have the same hard counts, so the references hold soft ones whatever the classifier takes. */
      referenceSoftness?: number;
      patches: PatchSettings;
    };
  tensors: ClassifierTensors & { centres: Float32Array };
};

interface AlphabetTask {
  patches: PatchPoints;
  size: number;
  seeds: number[];
  labels: number[];
  classCount: number;
  folds: number[][];
  settings: BofSettings;
}

/** The SVM's kernel matrix then takes 400 MB on each core. */
const TRAINING_LIMIT = 10_000;
const INNER_FOLDS = 4;
/** More patches a keyshape do not move the keyshapes. */
const PATCHES_A_KEYSHAPE = 200;
/** As a share of the mean squared distance from a patch to its keyshape. */
const SOFTNESS = 0.6;
const LEAST_SOFTNESS = 1e-4;
/** About the squared distance between the codes of one shape in two rotations. */
const BAG_NOISE = 1000;
const QUERIES_AT_ONCE = 1024;

/** Builds one alphabet, and validates the classifier on its bags. */
export function tryAlphabet({
  patches,
  size,
  seeds,
  labels,
  classCount,
  folds,
  settings,
}: AlphabetTask): Alphabet & Validation & { counts: Matrix; referenceSoftness: number } {
  const random = seededRandom(...seeds);
  const points = pickRows(
    patches.points,
    shuffled(range(patches.points.rows), random).slice(0, PATCHES_A_KEYSHAPE * size),
  );
  const { centres, error } = kMeans(points, seedCentres(points, size, random));
  const referenceSoftness = Math.max(SOFTNESS * error, LEAST_SOFTNESS);
  const alphabet = { centres, softness: settings.assignment === 'soft' ? referenceSoftness : 0 };
  const counts = countKeyshapes(patches, alphabet);
  return {
    ...alphabet,
    referenceSoftness,
    counts,
    ...validateClassifier({ counts, labels, classCount }, folds, settings),
  };
}

export function bofMethod(classifier: ClassifierKind): Method<State> {
  return {
    trainingLimit: TRAINING_LIMIT,
    options: classifier === 'bayes' ? BAYES_OPTIONS : SVM_OPTIONS,

    recipe(options) {
      const { literal } = bofSettings(classifier, options);
      const recipe = recipeOf('patches', options);
      return { ...recipe, settings: { ...recipe.settings, proportions: !literal } };
    },

    async fit(set, executor) {
      const { labels, classCount, seed } = set;
      const settings = bofSettings(classifier, set.options);
      const patchSettings = set.recipe.settings as PatchSettings;
      const values = set.described.map((mesh) => readValues(mesh) as Float32Array);
      const patches = patchPoints(values, patchSettings, settings, executor.allocate);
      const folds = stratifiedFolds(set, INNER_FOLDS, seededRandom(seed));
      const winners = await inlineExecutor.map(async (size) => {
        const tasks = range(settings.restarts).map((restart) => ({
          patches,
          size,
          seeds: [seed, size, restart],
          labels,
          classCount,
          folds,
          settings,
        }));
        const tries = await executor.map(tryAlphabet, tasks);
        return tries[argMin(tries.map(({ error }) => error))];
      }, settings.sizes);
      const best = winners[argMin(winners.map(({ error }) => error))];

      const { counts, referenceSoftness } = best;
      const rows = bagCodes(countKeyshapes(patches, { centres: best.centres, softness: referenceSoftness }));
      const { referenceSet, order } = await fitReferences(
        { rows, blocks: [counts.columns], leastSpread: BAG_NOISE },
        set,
        executor,
      );
      const chosen = {
        ...settings,
        cost: best.cost,
        blend: best.blend,
        softness: best.softness,
        referenceSoftness,
        patches: patchSettings,
      };
      return {
        learned: {
          settings: { ...referenceSet.settings, ...chosen },
          tensors: {
            ...referenceSet.tensors,
            ...fitClassifier({ counts, labels, classCount }, chosen),
            centres: best.centres.data,
          },
        },
        references: order,
        heldOut: best.scores.map((scores, row) => ({ row, scores })),
        findings: {
          alphabet: {
            size: best.centres.rows,
            cost: best.cost,
            errors: winners.map(({ error }, index) => ({ size: settings.sizes[index], error })),
          },
        },
      };
    },

    async predict(learned, queries, executor) {
      const values = queries.map((query) => query.values as Float32Array);
      const { settings, tensors } = learned;
      const predictions = await inlineExecutor.map(
        async (span) => {
          const patches = patchPoints(values.slice(...span), settings.patches, settings, inlineExecutor.allocate);
          const centres = createMatrix(settings.blocks[0], patches.points.columns, tensors.centres);
          const counts = countKeyshapes(patches, { centres, softness: settings.softness });
          const scores = classifierScores(tensors, counts, settings);
          const softness = settings.referenceSoftness ?? settings.softness;
          const codes = bagCodes(countKeyshapes(patches, { centres, softness }));
          const found = await mapQueries(consultReferences, learned, codes, executor);
          return found.map((entry, query) => ({ ...entry, scores: scores[query] }));
        },
        spans(values.length, QUERIES_AT_ONCE),
      );
      return predictions.flat();
    },
  };
}
