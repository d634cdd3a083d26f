// What models that never saw a labelled mesh make of it. They are those of `audit`, and each is fitted when first needed.
import { pick } from '../../base/arrays.js';
import { inlineExecutor } from '../../base/executor.js';
import { doubtfulLabels } from '../../evaluate/audit.js';
import type { Trial } from '../../evaluate/evaluation.js';
import type { Split } from '../../evaluate/splits.js';
import { classificationOf } from '../../methods/classification.js';
import { inBackground } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import type { DoubtfulLabel, LabelDoubts, MeshClassification } from '../checks-wire.js';
import type { LabelledSet, Learner } from './learner.js';
import type { ServedMesh, ServedMeshes } from './served-meshes.js';

interface Folds extends LabelledSet {
  splits: Split[];
  trials: Promise<Trial>[];
}

export class HeldOut {
  private latest: { revision: number; folds: Promise<Folds | undefined> } | undefined;

  constructor(
    private readonly collection: ServedMeshes,
    private readonly learner: Learner,
    private readonly options: TaskOptions,
  ) {}

  /** Null if, without the mesh and its copies, its label has no example or no rival. */
  async classify(member: ServedMesh): Promise<MeshClassification | null> {
    const folds = await this.folds();
    const row = folds?.members.indexOf(member) ?? -1;
    const fold = folds?.splits.findIndex(({ test }) => test.includes(row)) ?? -1;
    if (!folds || fold < 0) return null;
    const { classes, verdicts } = await this.trial(folds, fold);
    const { label, path: _, ...verdict } = verdicts[folds.splits[fold].test.indexOf(row)];
    return classes.includes(label) ? { ...classificationOf(member, classes, verdict), heldOut: true } : null;
  }

  async doubts(): Promise<LabelDoubts> {
    const folds = await this.folds();
    if (!folds) return { checked: 0, doubts: [] };
    const trials = await inlineExecutor.map((fold) => this.trial(folds, fold), [...folds.splits.keys()]);
    const ids = new Map(folds.members.map(({ path, id }) => [path, id]));
    const doubts = doubtfulLabels(trials).map(
      ({ kind: _, ...doubt }): DoubtfulLabel => ({ id: ids.get(doubt.path) as string, ...doubt }),
    );
    const checked = trials.flatMap(({ classes, verdicts }) => verdicts.filter(({ label }) => classes.includes(label)));
    return { checked: checked.length, doubts };
  }

  private folds(): Promise<Folds | undefined> {
    const revision = this.collection.revisions.labels;
    if (this.latest?.revision !== revision) this.latest = { revision, folds: this.forgetFailure(this.drawFolds()) };
    return this.latest.folds;
  }

  private async drawFolds(): Promise<Folds | undefined> {
    const labelled = await this.learner.labelledSet();
    if (!labelled) return undefined;
    const { groups, splits } = await inBackground('folds', labelled.examples, this.options);
    const examples = labelled.examples.map((example, row) => ({ ...example, copyGroup: groups[row] }));
    return { ...labelled, examples, splits, trials: [] };
  }

  private trial({ examples, space, splits, trials }: Folds, fold: number): Promise<Trial> {
    const input = {
      train: pick(examples, splits[fold].train),
      test: pick(examples, splits[fold].test),
      space: space?.space,
    };
    trials[fold] ??= this.forgetFailure(inBackground('trial', input, this.options));
    return trials[fold];
  }

  private forgetFailure<Result>(work: Promise<Result>): Promise<Result> {
    work.catch(() => {
      this.latest = undefined;
    });
    return work;
  }
}
