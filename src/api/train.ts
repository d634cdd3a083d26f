import type { Skipped } from '../base/errors.js';
import { isTraining } from '../evaluate/splits.js';
import { checkTrainingSet, type FitOptions, fitModel, trainingRecipe } from '../methods/fit.js';
import type { Model } from '../methods/model.js';
import { type Dataset, listDataset } from '../node/dataset.js';
import { describeExamples, executorFor, fitting, type RunOptions } from './run.js';

export interface TrainOptions extends FitOptions, RunOptions {}

export interface Training {
  model: Model;
  skipped: Skipped[];
  /** How many `val` and `test` meshes stayed out of the fit. */
  heldBack: number;
}

/**
 * Learns the classes of a data set.
 *
 * ```ts
 * const { model } = await train('parts/');
 * ```
 */
export async function train(dataset: Dataset, options: TrainOptions = {}): Promise<Training> {
  const recipe = trainingRecipe(options);
  const listing = listDataset(dataset);
  const items = listing.items.filter(isTraining);
  checkTrainingSet(items, options);
  const { examples, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  const model = await fitting(options, () => fitModel(examples, options, executorFor(options)));
  return { model, skipped, heldBack: listing.items.length - items.length };
}
