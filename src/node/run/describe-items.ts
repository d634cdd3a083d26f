// Describes the meshes that a command works on as a whole.
import { isSkipped, type Skipped } from '../../base/errors.js';
import { FINGERPRINT_RECIPE, type Recipe, readValues, type StoredDescription } from '../../descriptors/descriptors.js';
import { itemOfResult } from '../../formats/meshes.js';
import { withinScanBudget } from '../../methods/scans.js';
import type { Listing } from '../datasets/listing.js';
import type { MeshItem } from '../inputs/items.js';
import { Spool } from '../store/spool.js';
import type { MeshTask } from '../workers/mesh-tasks.js';
import type { Described } from '../workers/tasks/describe.js';
import { cacheOptions, type RunOptions } from './options.js';
import { processFiles } from './process-files.js';

/** A described mesh, and how to read it again. */
export type DescribedItem<Item = MeshItem> = Omit<Described, 'values'> & StoredDescription & { item: Item };

export function describeTask(recipe: Recipe, options: RunOptions): MeshTask<'describe'> {
  return { kind: 'describe', recipe, cache: cacheOptions(options) };
}

/** Gives each mesh's fingerprint and all else that a library keeps of it. Tell its results by `isSearchable`. */
export function searchableTask(options: RunOptions): MeshTask<'describe'> {
  return { ...describeTask(FINGERPRINT_RECIPE, options), searchable: true };
}

/** Describes items, and sets apart the meshes that cannot be read. Each mesh comes with an item that names it alone. */
export async function describeItems<Item extends MeshItem | Skipped>(
  items: Item[],
  recipe: Recipe,
  options: RunOptions,
) {
  const meshes: DescribedItem<Item & MeshItem>[] = [];
  const skipped: Skipped[] = [];
  const spool = new Spool();
  let index = 0;
  for await (const results of processFiles(items, describeTask(recipe, options), options)) {
    const item = items[index++] as Item & MeshItem;
    for (const [place, result] of results.entries()) {
      if (isSkipped(result)) {
        skipped.push(result);
        continue;
      }
      const own = itemOfResult(item, result.path, place, options);
      const scans = result.scans?.map((scan) => ({ ...scan, values: spool.keep(readValues(scan)) }));
      meshes.push({ ...result, values: spool.keep(result.values), ...(scans && { scans }), item: own });
    }
  }
  return { meshes, skipped };
}

export async function describeExamples({ items, strays }: Listing, recipe: Recipe, options: RunOptions) {
  const described = await describeItems(items, withinScanBudget(recipe, items.length), options);
  const skipped = [...strays, ...described.skipped];
  for (const entry of skipped) options.onSkipped?.(entry);
  return {
    examples: described.meshes.map((mesh) => ({ ...mesh, label: mesh.item.label, split: mesh.item.split })),
    skipped,
  };
}
