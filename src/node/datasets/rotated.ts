import { checkInteger } from '../../base/errors.js';
import { seededRandom } from '../../base/random.js';
import { randomRotation } from '../../mesh/transform.js';
import type { Model } from '../../methods/model.js';
import type { RunOptions } from '../run/options.js';
import { type Dataset, type DatasetOptions, listDataset } from './dataset.js';
import type { Listing } from './listing.js';

type RotatedOptions = DatasetOptions & RunOptions & { rotate?: boolean; seed?: number; model?: Model };

/** Keeps the rotations' random stream apart from the splits'. */
const ROTATION_STREAM = 2 ** 20;

/** Lists a data set for scoring. With `rotate`, each mesh gets its own uniformly random rotation. */
export async function listRotated(dataset: Dataset, options: RotatedOptions): Promise<Listing> {
  const { rotate, seed = 0 } = options;
  checkInteger('seed', seed, 0);
  const listing = await listDataset(dataset, options, options.model?.classes);
  for (const note of listing.notes) options.onWarning?.(note);
  if (!rotate) return listing;
  const random = seededRandom(seed, ROTATION_STREAM);
  return { ...listing, items: listing.items.map((item) => ({ ...item, transform: randomRotation(random) })) };
}
