import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isSkipped, MeshkindError, type Skipped } from '../base/errors.js';
import type { Model } from '../methods/model.js';
import { expandInputs } from '../node/inputs/expand.js';
import { type MeshItem, splitPartName } from '../node/inputs/items.js';
import { isWithin } from '../node/inputs/sources.js';
import { folderNames, Sorter, type SortOptions, type SortTarget } from '../node/outputs/sorting.js';
import { type Classification, type ClassifyOptions, classifyItems } from './classify.js';

export type Sorted = Classification & SortTarget;

function realOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** What an earlier run laid out is no input, unless the user named it. */
function withoutSorted(items: (MeshItem | Skipped)[], folder: string): (MeshItem | Skipped)[] {
  const real = realOf(folder);
  const inside = new Map<string, boolean>();
  const isInside = (path: string) => {
    if (!inside.has(path)) inside.set(path, isWithin(real, realOf(path)));
    return inside.get(path);
  };
  return items.filter(
    (item) => isSkipped(item) || !item.place || !isInside(dirname(item.place.file)) || isInside(item.place.root),
  );
}

/**
 * Classifies files, and lays out links to them, or copies, in a folder for each label. It replaces nothing.
 *
 * ```ts
 * for await (const { path, target } of sortInto(model, 'inbox/', 'sorted/')) console.log(path, target);
 * ```
 */
export async function* sortInto(
  model: Model,
  inputs: string | string[],
  folder: string,
  options: ClassifyOptions & SortOptions = {},
): AsyncGenerator<Sorted | Skipped> {
  if (![inputs].flat().every((input) => typeof input === 'string'))
    throw new MeshkindError('BAD_OPTION', 'only files can be sorted; give paths');
  const items = withoutSorted(await expandInputs(inputs), folder);
  const byPath = new Map(items.map((item) => [item.path, item]));
  const names = folderNames(model.classes);
  const sorter = new Sorter(options);
  for await (const result of classifyItems(model, items, options)) {
    if (isSkipped(result)) {
      yield result;
      continue;
    }
    const item = (byPath.get(result.path) ?? byPath.get(splitPartName(result.path).file)) as MeshItem;
    yield await sorter.sort(result, item, join(folder, names.get(result.unknown ? null : result.label) as string));
  }
}
