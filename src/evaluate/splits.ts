import { membersByClass, range, sum } from '../base/arrays.js';
import { checkChoice, checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom, shuffled } from '../base/random.js';
import { stratifiedFolds } from '../learn/sampling.js';
import { classNumbers, sortedClasses } from '../methods/fit.js';

export const SPLIT_NAMES = ['train', 'val', 'test'] as const;
export const HELD_BACK_SPLITS = ['test', 'val'] as const;
export type SplitName = (typeof SPLIT_NAMES)[number];

export interface Labelled {
  label: string;
  /** Absent means `train`. */
  split?: SplitName;
}

export interface ProtocolOptions {
  /** Stratified cross-validation over all meshes. */
  folds?: number;
  /** Train on this many random meshes of each class, and test on the rest. */
  trainPerClass?: number;
  /** How many times to draw the folds or the training meshes. Default: 1. */
  repeats?: number;
  /** Which of the data set's own splits to score. Default: `test`, or `val` if there is none. */
  testSplit?: Exclude<SplitName, 'train'>;
  seed?: number;
}

export type Protocol =
  | { kind: 'split'; tested: SplitName }
  | { kind: 'folds'; folds: number; repeats: number }
  | { kind: 'train-per-class'; trainPerClass: number; repeats: number };

/** Rows to fit on, and rows to score. */
export interface Split {
  train: number[];
  test: number[];
}

const DEFAULT_FOLDS = 10;
const MAX_REPEATS = 1000;

export function isTraining({ split = 'train' }: Labelled): boolean {
  return split === 'train';
}

/** The part that a data set holds back for scoring, if it has one. */
export function heldBackSplit(items: Labelled[], { testSplit }: ProtocolOptions): SplitName | undefined {
  checkChoice('test-split', testSplit, HELD_BACK_SPLITS);
  const found = (testSplit ? [testSplit] : HELD_BACK_SPLITS).find((part) => items.some(({ split }) => split === part));
  if (testSplit && !found)
    throw new MeshkindError('BAD_DATASET', `the data set has no ${testSplit} split; check its folders`);
  return found;
}

export function chooseProtocol(items: Labelled[], options: ProtocolOptions): Protocol {
  const { folds, trainPerClass, repeats, testSplit } = options;
  checkInteger('folds', folds, 2);
  checkInteger('train-per-class', trainPerClass, 1);
  checkInteger('repeats', repeats, 1, MAX_REPEATS);
  if ([folds, trainPerClass, testSplit].filter(Boolean).length > 1)
    throw new MeshkindError('BAD_OPTION', 'give only one of folds, train-per-class and test-split');
  if (trainPerClass) return { kind: 'train-per-class', trainPerClass, repeats: repeats ?? 1 };
  const tested = heldBackSplit(items, options);
  if (folds || !tested) return { kind: 'folds', folds: folds ?? DEFAULT_FOLDS, repeats: repeats ?? 1 };
  if (repeats)
    throw new MeshkindError(
      'BAD_OPTION',
      "a data set's own split cannot be drawn again; add folds or train-per-class to repeats",
    );
  return { kind: 'split', tested };
}

export function makeSplits(items: Labelled[], protocol: Protocol, seed = 0): Split[] {
  const rows = range(items.length);
  if (protocol.kind === 'split') {
    return [
      {
        train: rows.filter((row) => isTraining(items[row])),
        test: rows.filter((row) => items[row].split === protocol.tested),
      },
    ];
  }
  const classes = sortedClasses(items);
  const labels = classNumbers(items, classes);
  return range(protocol.repeats).flatMap((repeat) => {
    const random = seededRandom(seed, repeat);
    const tests =
      protocol.kind === 'folds'
        ? stratifiedFolds(labels, classes.length, protocol.folds, random)
        : [
            membersByClass(labels, classes.length).flatMap((members) =>
              shuffled(members, random).slice(protocol.trainPerClass),
            ),
          ];
    return tests.map((test) => {
      const isTested = new Set(test);
      return { train: rows.filter((row) => !isTested.has(row)), test };
    });
  });
}

export function countIdenticalAcross(files: { hash: string }[], splits: Split[]): number {
  return sum(
    splits.map(({ train, test }) => {
      const trained = new Set(train.map((row) => files[row].hash));
      return test.filter((row) => trained.has(files[row].hash)).length;
    }),
  );
}
