import { pick } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { countScored, type Evaluation, leaksOf, runSplits, scoreTrials, testModel } from '../evaluate/evaluation.js';
import {
  chooseProtocol,
  countIdenticalAcross,
  heldBackSplit,
  isTraining,
  makeSplits,
  type ProtocolOptions,
  usableSplits,
} from '../evaluate/splits.js';
import { checkTrainingSet, fitOptionsOf, singleMeshClasses, trainingRecipe } from '../methods/fit.js';
import { DEFAULT_METHOD } from '../methods/methods.js';
import type { Model } from '../methods/model.js';
import type { Dataset } from '../node/datasets/dataset.js';
import type { Listing } from '../node/datasets/listing.js';
import { listRotated } from '../node/datasets/rotated.js';
import { withCopyGroups } from '../node/run/copy-groups.js';
import { describeExamples } from '../node/run/describe-items.js';
import { fitting, hostFor } from '../node/run/host.js';
import { checkLearnsUnlabelled, placeTogether } from '../node/run/unlabelled.js';
import type { EvaluationRun } from '../node/run/write-report.js';
import type { TrainOptions } from './train.js';

export interface EvaluateOptions extends Omit<TrainOptions, 'unlabelled'>, ProtocolOptions {
  /** Let each fit learn from the scored shapes too, without their labels. */
  unlabelled?: boolean;
  /** Score this model instead of fitting one: on the data set's test split if it has one, else on all of it. */
  model?: Model;
  /** Give every mesh its own uniformly random rotation. */
  rotate?: boolean;
  /** Where to write the result as one self-contained HTML page, with charts and pictures. */
  report?: string;
}

export type { Evaluation };

async function evaluateModel(model: Model, listing: Listing, options: EvaluateOptions): Promise<EvaluationRun> {
  const { folds, trainPerClass, repeats } = options;
  const unlabelled = options.unlabelled || undefined;
  const needless = Object.entries({
    folds,
    trainPerClass,
    repeats,
    unlabelled,
    ...(await fitOptionsOf(options)),
    seed: undefined,
  }).find(([, value]) => value !== undefined);
  if (needless) throw new MeshkindError('BAD_OPTION', `a given model is not fitted again; leave out ${needless[0]}`);
  const tested = heldBackSplit(listing.items, options);
  const items = listing.items.filter(({ split }) => !tested || split === tested);
  const { examples, skipped } = await describeExamples({ ...listing, items }, model.recipe, options);
  const trials = [await testModel(model, examples, hostFor(options))];
  const protocol = { kind: 'model', tested: tested ?? 'all' } as const;
  return {
    evaluation: { method: model.method, protocol, ...scoreTrials(trials), skipped },
    trials,
    tested: [examples.map(({ item }) => item)],
    fitted: [],
  };
}

async function evaluateMethod(listing: Listing, options: EvaluateOptions): Promise<EvaluationRun> {
  const recipe = await trainingRecipe(options);
  if (options.unlabelled) checkLearnsUnlabelled(options);
  const protocol = chooseProtocol(listing.items, options);
  const items = listing.items.filter(
    (item) => protocol.kind !== 'split' || isTraining(item) || item.split === protocol.tested,
  );
  const host = hostFor(options);
  await checkTrainingSet(protocol.kind === 'split' ? items.filter(isTraining) : items, options, host);
  const { examples: described, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  await checkTrainingSet(protocol.kind === 'split' ? described.filter(isTraining) : described, options, host);
  const examples = await withCopyGroups(described, recipe, options);
  for (const label of singleMeshClasses(examples))
    options.onWarning?.(
      `The class ${label} has one mesh, or only copies of one, which cannot be both learned and tested.`,
    );
  const splits = usableSplits(examples, makeSplits(examples, protocol, options.seed));
  const fitOptions = await fitOptionsOf(options);
  const trials = await fitting(host, options.checkpoint, async (lent) =>
    runSplits(examples, splits, fitOptions, lent, options.unlabelled ? await placeTogether(examples, lent) : undefined),
  );
  const identicalAcrossSplit = countIdenticalAcross(examples, splits);
  if (identicalAcrossSplit > 0)
    options.onWarning?.(
      `Identical files span the split: ${identicalAcrossSplit} of the scored meshes are in training too. "meshkind audit" or "duplicates" lists them.`,
    );
  const distinctMeshes = protocol.kind !== 'split' && protocol.repeats > 1 ? countScored(splits, trials) : undefined;
  const leaks = protocol.kind === 'split' ? leaksOf(examples, splits[0], trials[0]) : undefined;
  const method = options.method ?? DEFAULT_METHOD;
  const fitted = examples.map(({ item }) => item);
  return {
    evaluation: {
      method,
      protocol,
      unlabelled: options.unlabelled || undefined,
      ...scoreTrials(trials),
      distinctMeshes,
      identicalAcrossSplit,
      leaks,
      skipped,
    },
    trials,
    tested: splits.map(({ test }) => pick(fitted, test)),
    fitted,
  };
}

/**
 * Measures a method on a data set: on its own split if it has one, else in 10 stratified folds. Copies of a mesh are
 * never on both sides of a split that is drawn here.
 *
 * ```ts
 * const { accuracy, confusion } = await evaluate('parts/', { folds: 5 });
 * ```
 */
export async function evaluate(dataset: Dataset, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { model, report } = options;
  if (report !== undefined)
    await (await import('../node/run/write-report.js')).prepareReport(report, dataset, options.labels);
  const listing = await listRotated(dataset, options);
  const run = await (model ? evaluateModel(model, listing, options) : evaluateMethod(listing, options));
  if (report !== undefined)
    await (await import('../node/run/write-report.js')).writeReport(report, dataset, run, options);
  return run.evaluation;
}
