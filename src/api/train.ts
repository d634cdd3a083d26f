import type { Skipped } from '../base/errors.js';
import { isTraining } from '../evaluate/splits.js';
import { checkTrainingSet, type FitOptions, fitModel, trainingRecipe } from '../methods/fit.js';
import type { Model } from '../methods/model.js';
import { type Dataset, type DatasetOptions, listDataset } from '../node/datasets/dataset.js';
import { describeExamples } from '../node/run/describe-items.js';
import { fitting, hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';

export interface TrainOptions extends DatasetOptions, FitOptions, RunOptions {
  /** A file in which a network's training is saved each epoch, and from which it resumes. It is deleted at the end. */
  checkpoint?: string;
}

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
  const listing = await listDataset(dataset, options);
  for (const note of listing.notes) options.onWarning?.(note);
  const items = listing.items.filter(isTraining);
  const host = hostFor(options);
  await checkTrainingSet(items, options, host);
  const { examples, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  const model = await fitting(host, options.checkpoint, (lent) => fitModel(examples, options, lent));
  return { model, skipped, heldBack: listing.items.length - items.length };
}
