import { argMax, groupBy, mean, pick, spans, sum } from '../base/arrays.js';
import { MeshkindError, type Skipped } from '../base/errors.js';
import { inlineExecutor } from '../base/executor.js';
import { readValues } from '../descriptors/descriptors.js';
import { sliceCodes, stackCodes } from '../learn/codes.js';
import type { CollectionSpace } from '../learn/collection-space.js';
import { type MeshName, meshName } from '../mesh/names.js';
import { classNumbers, type Example, type FitOptions, fitModel, hostForSizes } from '../methods/fit.js';
import type { Host } from '../methods/method.js';
import { type MethodName, methodNamed } from '../methods/methods.js';
import type { Model, TrainingSummary } from '../methods/model.js';
import { predict, type Verdict } from '../methods/predict.js';
import { computeMetrics, type Metrics } from './metrics.js';
import type { Protocol, Split, SplitName } from './splits.js';

export interface Scores extends Metrics {
  /** The share of the scored meshes that were called unknown. They still count by their best guess. */
  unknownRate: number;
  /** Test classes that training never saw. They are in no other figure. */
  unseenClasses: { label: string; meshes: number; unknown: number }[];
  /** Scored meshes whose descriptor equals a training mesh's: copies that span the split. */
  seenInTraining: number;
  /** Classes among which size helped to decide, in any fit. */
  sizeDecides: string[];
  /** The `bof` methods: the least error inside the training data at each alphabet size, as a mean over the fits. */
  alphabetErrors?: { size: number; error: number }[];
  /** `aad-cnn`: how each fit's training went. */
  trainings?: NonNullable<TrainingSummary['training']>[];
  mistakes: (MeshName & { label: string; predicted: string; probability: number })[];
}

export interface Evaluation extends Scores {
  method: MethodName;
  protocol: Protocol | { kind: 'model'; tested: SplitName | 'all' };
  /** With repeats, where `meshes` counts a mesh each time that it was scored: how many different ones there were. */
  distinctMeshes?: number;
  /** Present if the fits saw the scored shapes, without their labels. */
  unlabelled?: true;
  /** How many scored meshes have the very bytes of one that their model was fitted on. Absent for a given model. */
  identicalAcrossSplit?: number;
  /** For a data set's own split: the scored meshes with a copy in training, and the accuracy on the others, if any. */
  leaks?: { meshes: number; accuracyWithout: number | null };
  skipped: Skipped[];
}

/** `isSeen` is whether a training mesh has its very descriptor. */
export type Scored = Verdict & MeshName & { label: string; isSeen: boolean };

/** One model's verdicts on its test meshes. */
export interface Trial<Entry extends Scored = Scored> {
  classes: string[];
  summary: TrainingSummary;
  verdicts: Entry[];
}

/**
 * Up to this many examples, each split gets a core of its own, and a table of their distances takes at most 400 MB.
 * Past it, the cores share one split at a time.
 */
const SMALL_SET = 5000;
const TESTED_AT_ONCE = 6144;
/** Equal descriptors have a similarity of 1 but for rounding. */
const SAME_SHAPE = 0.99999;

export async function testModel(model: Model, test: Example[], host: Host): Promise<Trial> {
  const pages = await inlineExecutor.map(
    (span) => predict(model, test.slice(...span), host),
    spans(test.length, TESTED_AT_ONCE),
  );
  const verdicts = pages.flat();
  return {
    classes: model.classes,
    summary: model.summary,
    verdicts: verdicts.map((verdict, index) => ({
      ...verdict,
      ...meshName(test[index]),
      label: test[index].label,
      isSeen: verdict.nearest[0].similarity > SAME_SHAPE,
    })),
  };
}

export async function fitAndTest(
  { train, test, options, space }: { train: Example[]; test: Example[]; options: FitOptions; space?: CollectionSpace },
  host: Host = inlineExecutor,
): Promise<Trial> {
  const trial = await testModel(await fitModel(train, options, host, space), test, host);
  // Two shapes may have one bag of keyshapes by chance.
  const trained = new Set(train.map(({ copyGroup }) => copyGroup));
  for (const [place, verdict] of trial.verdicts.entries()) verdict.isSeen &&= trained.has(test[place].copyGroup);
  return trial;
}

/** Gives each example its row in a table of all their distances, where that is less work than each split finding its own. */
async function withTable(examples: Example[], splits: Split[], options: FitOptions, host: Host): Promise<Example[]> {
  const { tabulate } = await methodNamed(options.method);
  const pairs = sum(splits.map(({ train, test }) => train.length * (train.length + 2 * test.length)));
  if (!tabulate || options.scans || options.rank || pairs < examples.length ** 2) return examples;
  const table = await tabulate(examples, host);
  // In shared memory, they are not copied to each split's thread.
  const rows = examples.map((example) => readValues(example) as Int8Array);
  const shared = stackCodes(rows, [rows[0].length], host.allocate);
  return examples.map((example, row) => ({
    ...example,
    values: sliceCodes(shared, [row, row + 1]).data,
    tabled: { table, row },
  }));
}

/** Fits a fresh model on each split's training rows' labels alone, and tests it on the others. */
export async function runSplits(
  examples: Example[],
  splits: Split[],
  options: FitOptions,
  host: Host,
  space?: CollectionSpace,
): Promise<Trial[]> {
  const needsHost = (await methodNamed(options.method)).prepare !== undefined;
  const taskOn = (meshes: Example[], { train, test }: Split) => ({
    train: pick(meshes, train),
    test: pick(meshes, test),
    options,
    space,
  });
  const rows = sum(examples.map(({ scans }) => 1 + (scans?.length ?? 0)));
  if (splits.length === 1 || rows > SMALL_SET || needsHost)
    return inlineExecutor.map((split) => fitAndTest(taskOn(examples, split), host), splits);
  // A task is copied to its thread, so it takes nothing that a caller has added.
  const plain = examples.map(({ label, values, extents, copyGroup, placement, scans, ...mesh }) => ({
    ...meshName(mesh),
    scans: scans?.map((scan) => ({ ...scan, values: readValues(scan) })),
    label,
    values: readValues({ values }),
    extents,
    copyGroup,
    placement,
  }));
  const sizes = splits.map(({ train }) => (train.length * rows) / examples.length);
  const executor = await hostForSizes(sizes, options, host);
  const tabled = await withTable(plain, splits, options, executor);
  return executor.map(
    fitAndTest,
    splits.map((split) => taskOn(tabled, split)),
  );
}

/** All trials' verdicts over one list of classes, and apart from them those of classes that their model never saw. */
export function poolTrials<Entry extends Scored>(trials: Trial<Entry>[]) {
  const classes = [...new Set(trials.flatMap((trial) => trial.classes))].sort();
  const unseen = trials.flatMap((trial) => trial.verdicts.filter(({ label }) => !trial.classes.includes(label)));
  const scored = trials.flatMap((trial) => {
    const places = classes.map((name) => trial.classes.indexOf(name));
    return trial.verdicts
      .filter(({ label }) => trial.classes.includes(label))
      .map((verdict) => ({ ...verdict, probabilities: places.map((place) => verdict.probabilities[place] ?? 0) }));
  });
  return { classes, scored, unseen };
}

export function countScored(splits: Split[], trials: Trial[]): number {
  const scored = trials.flatMap(({ classes, verdicts }, place) =>
    splits[place].test.filter((_, index) => classes.includes(verdicts[index].label)),
  );
  return new Set(scored).size;
}

/** What copies do for the trial of a data set's own split. */
export function leaksOf(
  examples: Example[],
  { train, test }: Split,
  { classes, verdicts }: Trial,
): Evaluation['leaks'] {
  const trained = new Set(train.map((row) => examples[row].copyGroup));
  const scored = verdicts
    .map(({ label, probabilities }, place) => ({
      label,
      isRight: classes[argMax(probabilities)] === label,
      isLeak: trained.has(examples[test[place]].copyGroup),
    }))
    .filter(({ label }) => classes.includes(label));
  const hits = scored.filter(({ isLeak }) => !isLeak).map(({ isRight }) => Number(isRight));
  return { meshes: scored.length - hits.length, accuracyWithout: hits.length > 0 ? mean(hits) : null };
}

export function scoreTrials(trials: Trial[]): Scores {
  const { classes, scored, unseen } = poolTrials(trials);
  if (scored.length === 0) {
    throw new MeshkindError(
      'BAD_DATASET',
      'no test mesh is of a class that training saw; check the class names, and that each class has meshes left to test that are no copies of its training meshes',
    );
  }
  return {
    ...computeMetrics(
      scored.map(({ probabilities }) => probabilities),
      classNumbers(scored, classes),
      classes,
    ),
    unknownRate: mean(scored.map(({ unknown }) => Number(unknown))),
    unseenClasses: groupBy(unseen, ({ label }) => label)
      .map((own) => ({ label: own[0].label, meshes: own.length, unknown: own.filter(({ unknown }) => unknown).length }))
      .sort((a, b) => (a.label < b.label ? -1 : 1)),
    seenInTraining: scored.filter(({ isSeen }) => isSeen).length,
    sizeDecides: [...new Set(trials.flatMap((trial) => trial.summary.sizeDecides.flat()))].sort(),
    alphabetErrors: trials[0].summary.alphabet?.errors.map(({ size }, index) => ({
      size,
      error: mean(trials.map(({ summary }) => summary.alphabet?.errors[index].error ?? 0)),
    })),
    trainings: trials[0].summary.training && trials.flatMap(({ summary }) => summary.training ?? []),
    mistakes: scored.flatMap(({ label, probabilities, ...mesh }) => {
      const best = argMax(probabilities);
      return classes[best] === label
        ? []
        : [{ ...meshName(mesh), label, predicted: classes[best], probability: probabilities[best] }];
    }),
  };
}
