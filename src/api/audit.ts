import { groupBy } from '../base/arrays.js';
import type { Skipped } from '../base/errors.js';
import { FINGERPRINT_RECIPE } from '../descriptors/descriptors.js';
import { bySizeAndHand, findCopies } from '../duplicates/find-copies.js';
import { AUDIT_FOLDS, doubtfulLabels, type Finding, hasConflict, spansSplit } from '../evaluate/audit.js';
import { runSplits } from '../evaluate/evaluation.js';
import { makeSplits, usableSplits } from '../evaluate/splits.js';
import { meshName } from '../mesh/names.js';
import { checkTrainingSet, fitOptionsOf, trainingRecipe } from '../methods/fit.js';
import { type Dataset, listDataset } from '../node/datasets/dataset.js';
import { withCopyGroups } from '../node/run/copy-groups.js';
import { describeExamples } from '../node/run/describe-items.js';
import { fitting, hostFor } from '../node/run/host.js';
import { proverFor } from '../node/run/prover.js';
import type { TrainOptions } from './train.js';

export interface Audit {
  /** Worst first: copies with conflicting labels, then doubtful labels, then copies that span the split. */
  findings: Finding[];
  meshes: number;
  skipped: Skipped[];
}

/**
 * Looks for what is wrong with a data set's labels and split.
 *
 * ```ts
 * const { findings } = await audit('parts/');
 * ```
 */
export async function audit(dataset: Dataset, options: Omit<TrainOptions, 'unlabelled'> = {}): Promise<Audit> {
  const recipe = await trainingRecipe(options);
  const listing = await listDataset(dataset, options);
  for (const note of listing.notes) options.onWarning?.(note);
  const host = hostFor(options);
  await checkTrainingSet(listing.items, options, host);
  const { examples, skipped } = await describeExamples(listing, FINGERPRINT_RECIPE, options);
  const described =
    recipe.descriptor === FINGERPRINT_RECIPE.descriptor && !recipe.scans
      ? examples
      : (await describeExamples(listing, recipe, { ...options, onSkipped: undefined })).examples;
  await checkTrainingSet(described, options, host);
  const grouped = await withCopyGroups(described, recipe, options);
  const splits = usableSplits(grouped, makeSplits(grouped, AUDIT_FOLDS, options.seed));
  const fitOptions = await fitOptionsOf(options);
  const trials = await fitting(host, undefined, (lent) => runSplits(grouped, splits, fitOptions, lent));
  const groups = await findCopies(examples, proverFor(options), { ...options, joinSimplified: true }, (failure) => {
    skipped.push(failure);
    options.onSkipped?.(failure);
  });

  const row = (kind: 'conflict' | 'leak', meshes: typeof examples): Finding => {
    const twinned = new Set(
      groupBy(meshes, ({ hash }) => hash)
        .filter(({ length }) => length > 1)
        .flat(),
    );
    return {
      kind,
      path: meshes[0].path,
      members: meshes.map((mesh) => ({
        ...meshName(mesh),
        label: mesh.label,
        split: mesh.split,
        identical: twinned.has(mesh),
      })),
    };
  };
  // Another size or hand may rightly have another label, so conflicts are sought among copies of one size and hand.
  const trueCopies = groups.flatMap(bySizeAndHand).map((members) => members.map(({ mesh }) => mesh));
  const conflicts = trueCopies.filter(hasConflict).map((meshes) => row('conflict', meshes));
  const leaks = groups
    .map((members) => members.map(({ mesh }) => mesh))
    .filter(spansSplit)
    .map((meshes) => row('leak', meshes));
  return { findings: [...conflicts, ...doubtfulLabels(trials), ...leaks], meshes: examples.length, skipped };
}
