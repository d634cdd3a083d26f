import type { Skipped } from '../base/errors.js';
import { isTraining } from '../evaluate/splits.js';
import { checkTrainingSet, type FitOptions, fitModel, trainingRecipe } from '../methods/fit.js';
import type { Model } from '../methods/model.js';
import type { Dataset, DatasetOptions } from '../node/datasets/dataset.js';
import { withCopyGroups } from '../node/run/copy-groups.js';
import { describeExamples } from '../node/run/describe-items.js';
import { fitting, hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { listTrainingSet } from '../node/run/training-set.js';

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
 * Learns the classes of a data set, or of several. A path may also name a library, whose labelled meshes are not read again.
 *
 * ```ts
 * const { model } = await train('parts/');
 * ```
 */
export async function train(dataset: Dataset, options: TrainOptions = {}): Promise<Training> {
  const recipe = await trainingRecipe(options);
  const { stored, ...listing } = await listTrainingSet(dataset, recipe, options);
  for (const note of listing.notes) options.onWarning?.(note);
  const items = listing.items.filter(isTraining);
  const host = hostFor(options);
  await checkTrainingSet([...stored, ...items], options, host);
  const { examples, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  const model = await fitting(host, options.checkpoint, async (lent) =>
    fitModel(await withCopyGroups([...stored, ...examples], recipe, options), options, lent),
  );
  return { model, skipped, heldBack: listing.items.length - items.length };
}
