import { checkInteger, checkNumber, MeshkindError, type Skipped } from '../base/errors.js';
import { seededRandom } from '../base/random.js';
import { listed } from '../base/text.js';
import { FINGERPRINT_RECIPE } from '../descriptors/descriptors.js';
import { assignSplits } from '../evaluate/holdout.js';
import { isTraining, type SplitName } from '../evaluate/splits.js';
import { sharedGroups } from '../learn/sampling.js';
import { groupedLabels, singleMeshClasses } from '../methods/fit.js';
import { type Dataset, type DatasetOptions, listDataset } from '../node/datasets/dataset.js';
import { toCsv } from '../node/outputs/csv.js';
import { claimOutput } from '../node/outputs/output-file.js';
import { withCopyGroups } from '../node/run/copy-groups.js';
import { describeExamples } from '../node/run/describe-items.js';
import type { RunOptions } from '../node/run/options.js';

export const SPLIT_DEFAULTS = { test: 0.2, val: 0 };

export interface SplitOptions extends DatasetOptions, RunOptions {
  /** The share of each class to test on. Default: 0.2. */
  test?: number;
  /** The share of each class to validate on. Default: 0. */
  val?: number;
  /** Where to write the rows as CSV. */
  output?: string;
  seed?: number;
}

export interface DatasetSplit {
  rows: { path: string; label: string; split: SplitName }[];
  /** How many meshes have a copy or a near copy, which is in the same part. */
  withCopies: number;
  skipped: Skipped[];
}

/**
 * Splits a data set class by class, with copies in any pose, size or format on one side.
 *
 * ```ts
 * const { rows } = await split('parts/', { output: 'split.csv' });
 * ```
 */
export async function split(dataset: Dataset, options: SplitOptions = {}): Promise<DatasetSplit> {
  const { test = SPLIT_DEFAULTS.test, val = SPLIT_DEFAULTS.val, seed = 0 } = options;
  checkNumber('test', test, 0, 1);
  checkNumber('val', val, 0, 1);
  checkInteger('seed', seed, 0);
  if (test + val <= 0 || test + val >= 1)
    throw new MeshkindError('BAD_OPTION', `test and val must add up to more than 0 and less than 1, not ${test + val}`);
  const output =
    options.output === undefined ? undefined : await claimOutput(options.output, 'split', [dataset, options.labels]);
  const listing = await listDataset(dataset, options);
  for (const note of listing.notes) options.onWarning?.(note);
  if (!listing.items.every(isTraining))
    options.onWarning?.("The data set's own split is set aside, and a new one drawn.");

  const { examples: described, skipped } = await describeExamples(listing, FINGERPRINT_RECIPE, options);
  if (described.length === 0)
    throw new MeshkindError('BAD_DATASET', 'no labelled mesh can be read, so there is nothing to split');
  const examples = await withCopyGroups(described, FINGERPRINT_RECIPE, options);
  const single = singleMeshClasses(examples);
  if (single.length > 0) options.onWarning?.(`One mesh, or only copies of one, cannot be split: ${listed(single)}.`);
  const set = groupedLabels(examples);
  const splits = assignSplits(set, { train: 1 - test - val, val, test }, seededRandom(seed));
  const rows = examples.map(({ path, label }, row) => ({ path, label, split: splits[row] }));
  const header = ['path', 'label', 'split'] as const;
  await output?.write(Buffer.from(await toCsv([[...header], ...rows.map((row) => header.map((name) => row[name]))])));
  return { rows, withCopies: sharedGroups(set.groups).flat().length, skipped };
}
