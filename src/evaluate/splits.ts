import { range, sum } from '../base/arrays.js';
import { checkChoice, checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom } from '../base/random.js';
import { apartFrom, drawDistinct, stratifiedFolds } from '../learn/sampling.js';
import { type Example, groupedLabels } from '../methods/fit.js';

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
  /** Train on this many random meshes of each class, and test on those that are no copies of them. */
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

export const DEFAULT_FOLDS = 10;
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

/** A split that is drawn keeps each group of copies on one side. A data set's own stays as it is. */
export function makeSplits(items: (Labelled & Pick<Example, 'copyGroup'>)[], protocol: Protocol, seed = 0): Split[] {
  const rows = range(items.length);
  if (protocol.kind === 'split') {
    return [
      {
        train: rows.filter((row) => isTraining(items[row])),
        test: rows.filter((row) => items[row].split === protocol.tested),
      },
    ];
  }
  const set = groupedLabels(items);
  return range(protocol.repeats).flatMap((repeat) => {
    const random = seededRandom(seed, repeat);
    if (protocol.kind === 'folds')
      return stratifiedFolds(set, protocol.folds, random).map((test) => ({ train: apartFrom(test, set.groups), test }));
    const train = drawDistinct(set, () => protocol.trainPerClass, random).sort((a, b) => a - b);
    return [{ train, test: apartFrom(train, set.groups) }];
  });
}

export function leavesTwoClasses(items: Labelled[], { train }: Split): boolean {
  return train.some((row) => items[row].label !== items[train[0]].label);
}

/** The splits that can be fitted. It throws if there is none. */
export function usableSplits(items: Labelled[], splits: Split[]): Split[] {
  const usable = splits.filter((split) => leavesTwoClasses(items, split));
  if (usable.length > 0) return usable;
  throw new MeshkindError(
    'BAD_DATASET',
    'holding out any mesh with its copies leaves fewer than two classes to learn; add meshes of other shapes to each class',
  );
}

export function countIdenticalAcross(files: { hash: string }[], splits: Split[]): number {
  return sum(
    splits.map(({ train, test }) => {
      const trained = new Set(train.map((row) => files[row].hash));
      return test.filter((row) => trained.has(files[row].hash)).length;
    }),
  );
}
