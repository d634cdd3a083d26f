import { pick } from '../base/arrays.js';
import { checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom } from '../base/random.js';
import { type Evaluation, runSplits, scoreTrials, testModel } from '../evaluate/evaluation.js';
import {
  chooseProtocol,
  countIdenticalAcross,
  heldBackPart,
  isTraining,
  makeSplits,
  type ProtocolOptions,
} from '../evaluate/splits.js';
import { randomRotation } from '../mesh/transform.js';
import { checkTrainingSet, fitOptionsOf, singleMeshClasses, trainingRecipe } from '../methods/fit.js';
import { DEFAULT_METHOD } from '../methods/methods.js';
import type { Model } from '../methods/model.js';
import { type Dataset, type Listing, listDataset } from '../node/dataset.js';
import type { Workings } from './report.js';
import { describeExamples, fitting, hostFor } from './run.js';
import type { TrainOptions } from './train.js';

export interface EvaluateOptions extends TrainOptions, ProtocolOptions {
  /** Score this model instead of fitting one: on the data set's test split if it has one, else on all of it. */
  model?: Model;
  /** Give every mesh its own uniformly random rotation. */
  rotate?: boolean;
  /** Where to write the result as one self-contained HTML page, with charts and pictures. */
  report?: string;
}

export type { Evaluation };

/** Keeps the rotations' random stream apart from the splits'. */
const ROTATION_STREAM = 2 ** 20;

export async function listRotated(dataset: Dataset, options: Omit<EvaluateOptions, 'testSplit'>): Promise<Listing> {
  const { rotate, seed = 0 } = options;
  checkInteger('seed', seed, 0);
  const listing = await listDataset(dataset, options, options.model?.classes);
  for (const note of listing.notes) options.onWarning?.(note);
  if (!rotate) return listing;
  const random = seededRandom(seed, ROTATION_STREAM);
  return { ...listing, items: listing.items.map((item) => ({ ...item, transform: randomRotation(random) })) };
}

async function evaluateModel(model: Model, listing: Listing, options: EvaluateOptions): Promise<Workings> {
  const { folds, trainPerClass, repeats } = options;
  const needless = Object.entries({ folds, trainPerClass, repeats, ...fitOptionsOf(options), seed: undefined }).find(
    ([, value]) => value !== undefined,
  );
  if (needless) throw new MeshkindError('BAD_OPTION', `a given model is not fitted again; leave out ${needless[0]}`);
  const tested = heldBackPart(listing.items, options);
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

async function evaluateMethod(listing: Listing, options: EvaluateOptions): Promise<Workings> {
  const recipe = trainingRecipe(options);
  const protocol = chooseProtocol(listing.items, options);
  const items = listing.items.filter(
    (item) => protocol.kind !== 'split' || isTraining(item) || item.split === protocol.tested,
  );
  const host = hostFor(options);
  await checkTrainingSet(protocol.kind === 'split' ? items.filter(isTraining) : items, options, host);
  const { examples, skipped } = await describeExamples({ ...listing, items }, recipe, options);
  for (const label of singleMeshClasses(examples))
    options.onWarning?.(`The class ${label} has one mesh, which cannot be both learned and tested.`);
  const splits = makeSplits(examples, protocol, options.seed);
  const trials = await fitting(host, options.checkpoint, (lent) =>
    runSplits(examples, splits, fitOptionsOf(options), lent),
  );
  const identicalAcrossSplit = countIdenticalAcross(examples, splits);
  if (identicalAcrossSplit > 0)
    options.onWarning?.(
      `Identical files span the split: ${identicalAcrossSplit} of the scored meshes are in training too. "meshkind audit" or "duplicates" lists them.`,
    );
  const method = options.method ?? DEFAULT_METHOD;
  const fitted = examples.map(({ item }) => item);
  return {
    evaluation: { method, protocol, ...scoreTrials(trials), identicalAcrossSplit, skipped },
    trials,
    tested: splits.map(({ test }) => pick(fitted, test)),
    fitted,
  };
}

/**
 * Measures a method on a data set: on its own split if it has one, else in 10 stratified folds.
 *
 * ```ts
 * const { accuracy, confusion } = await evaluate('parts/', { folds: 5 });
 * ```
 */
export async function evaluate(dataset: Dataset, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { model, report } = options;
  if (report !== undefined) await (await import('./report.js')).prepareReport(report);
  const listing = await listRotated(dataset, options);
  const workings = await (model ? evaluateModel(model, listing, options) : evaluateMethod(listing, options));
  if (report !== undefined) await (await import('./report.js')).writeReport(report, dataset, workings, options);
  return workings.evaluation;
}
