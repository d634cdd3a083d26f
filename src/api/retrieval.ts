import { MeshkindError, type Skipped } from '../base/errors.js';
import { measureRetrieval, type RetrievalMeasures } from '../evaluate/retrieval.js';
import { heldBackPart, type Part } from '../evaluate/splits.js';
import { classNumbers, sortedClasses } from '../methods/fit.js';
import type { Dataset, DatasetOptions } from '../node/dataset.js';
import { RECIPE } from '../node/library/entries.js';
import { listRotated } from './evaluate.js';
import { describeExamples, hostFor, type RunOptions } from './run.js';

export interface RetrievalOptions extends DatasetOptions, RunOptions {
  /** Which meshes to search among. Default: the test split if there is one, else all. */
  testSplit?: Exclude<Part, 'train'> | 'all';
  rotate?: boolean;
  seed?: number;
}

export interface Retrieval extends RetrievalMeasures {
  tested: Part | 'all';
  /** The queries: every mesh that has a classmate. */
  meshes: number;
  skipped: Skipped[];
}

/** Every pair is compared. */
const MAX_MESHES = 100_000;

/**
 * Measures how well `search`'s similarity finds a mesh's classmates. Labels only score the ranking.
 *
 * ```ts
 * const { nearestNeighbour } = await evaluateRetrieval('parts/');
 * ```
 */
export async function evaluateRetrieval(dataset: Dataset, options: RetrievalOptions = {}): Promise<Retrieval> {
  const { testSplit } = options;
  const listing = await listRotated(dataset, options);
  const tested = testSplit === 'all' ? undefined : heldBackPart(listing.items, { testSplit });
  const items = listing.items.filter(({ split }) => !tested || split === tested);
  if (items.length > MAX_MESHES)
    throw new MeshkindError('TOO_LARGE', `retrieval takes at most ${MAX_MESHES} meshes; measure a part of them`);
  const { examples, skipped } = await describeExamples({ ...listing, items }, RECIPE, options);
  const measures = await measureRetrieval(
    examples.map(({ values }) => values as Int8Array),
    classNumbers(examples, sortedClasses(examples)),
    hostFor(options),
  );
  return { tested: tested ?? 'all', ...measures, skipped };
}
