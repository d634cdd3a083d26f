import type { Skipped } from '../base/errors.js';
import { seededRandom } from '../base/random.js';
import { FINGERPRINT_RECIPE } from '../descriptors/descriptors.js';
import { measureRetrieval, type RetrievalMeasures } from '../evaluate/retrieval.js';
import { heldBackSplit, type SplitName } from '../evaluate/splits.js';
import { classNumbers, sortedClasses } from '../methods/fit.js';
import type { Dataset, DatasetOptions } from '../node/datasets/dataset.js';
import { listRotated } from '../node/datasets/rotated.js';
import { describeExamples } from '../node/run/describe-items.js';
import { hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';

export interface RetrievalOptions extends DatasetOptions, RunOptions {
  /** Which meshes to search among. Default: the test split if there is one, else all. */
  testSplit?: Exclude<SplitName, 'train'> | 'all';
  rotate?: boolean;
  seed?: number;
}

export interface Retrieval extends RetrievalMeasures {
  tested: SplitName | 'all';
  /** The queries: every mesh that has a classmate, or past 5,000 meshes a random 2,000 of those. */
  meshes: number;
  skipped: Skipped[];
}

/**
 * Measures how well `search` finds a mesh's classmates in a library of the scored meshes. Labels only score the ranking.
 *
 * ```ts
 * const { nearestNeighbour } = await evaluateRetrieval('parts/');
 * ```
 */
export async function evaluateRetrieval(dataset: Dataset, options: RetrievalOptions = {}): Promise<Retrieval> {
  const { testSplit } = options;
  const listing = await listRotated(dataset, options);
  const tested = testSplit === 'all' ? undefined : heldBackSplit(listing.items, { testSplit });
  const items = listing.items.filter(({ split }) => !tested || split === tested);
  const { examples, skipped } = await describeExamples({ ...listing, items }, FINGERPRINT_RECIPE, options);
  const measures = await measureRetrieval(
    examples,
    classNumbers(examples, sortedClasses(examples)),
    seededRandom(options.seed ?? 0),
    hostFor(options),
  );
  return { tested: tested ?? 'all', ...measures, skipped };
}
