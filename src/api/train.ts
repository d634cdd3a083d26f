import type { Skipped } from '../base/errors.js';
import { isTraining } from '../evaluate/splits.js';
import { checkTrainingSet, type FitOptions, fitModel, trainingRecipe } from '../methods/fit.js';
import type { Model } from '../methods/model.js';
import type { Dataset, DatasetOptions } from '../node/datasets/dataset.js';
import type { MeshInput } from '../node/inputs/items.js';
import { withCopyGroups } from '../node/run/copy-groups.js';
import { describeExamples } from '../node/run/describe-items.js';
import { fitting, hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { listTrainingSet } from '../node/run/training-set.js';
import { checkLearnsUnlabelled, describeUnlabelled, placeTogether } from '../node/run/unlabelled.js';

export interface TrainOptions extends DatasetOptions, FitOptions, RunOptions {
  /** A file in which a network's training is saved each epoch, and from which it resumes. It is deleted at the end. */
  checkpoint?: string;
  /** Meshes, folders or libraries without labels, whose families the model learns from too. */
  unlabelled?: MeshInput | MeshInput[];
}

export interface Training {
  model: Model;
  skipped: Skipped[];
  /** How many `val` and `test` meshes stayed out of the fit. */
  heldBack: number;
  /** How many unlabelled meshes it learned from. */
  unlabelled: number;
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
  if (options.unlabelled !== undefined) checkLearnsUnlabelled(options);
  const { stored, ...listing } = await listTrainingSet(dataset, recipe, options);
  for (const note of listing.notes) options.onWarning?.(note);
  const items = listing.items.filter(isTraining);
  const host = hostFor(options);
  await checkTrainingSet([...stored, ...items], options, host);
  const { examples, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  const others = options.unlabelled === undefined ? undefined : await describeUnlabelled(options.unlabelled, options);
  const model = await fitting(host, options.checkpoint, async (lent) => {
    const labelled = await withCopyGroups([...stored, ...examples], recipe, options);
    return fitModel(labelled, options, lent, others && (await placeTogether([...labelled, ...others.meshes], lent)));
  });
  return {
    model,
    skipped: [...skipped, ...(others?.skipped ?? [])],
    heldBack: listing.items.length - items.length,
    unlabelled: others?.meshes.length ?? 0,
  };
}
