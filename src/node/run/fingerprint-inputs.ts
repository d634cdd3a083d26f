// Fingerprints for inputs that may be libraries as well as meshes.
import { groupBy } from '../../base/arrays.js';
import { isSkipped, type Skipped } from '../../base/errors.js';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import { distinctFiles, expandInput } from '../inputs/expand.js';
import type { MeshInput, MeshItem } from '../inputs/items.js';
import { isLibrary, itemOf, type LibraryMesh, libraryMeshes } from '../store/library/contents.js';
import type { ItemWithUnits } from '../workers/tasks/read.js';
import { describeItems } from './describe-items.js';
import type { RunOptions } from './options.js';
import type { Readable } from './prover.js';

/** A hash of several words is of a file with others, such as an assembly's parts, whose changes its stamp misses. */
function isUnchanged({ stamp, hash }: LibraryMesh, { place }: MeshItem): boolean {
  return stamp.startsWith(`${place?.stamp} `) && !hash.includes(' ');
}

/**
 * Each distinct mesh once, in the order given. A library's fingerprint is used only while its file is unchanged, since
 * the hash beside it is taken as proof that two files are identical.
 */
export async function fingerprintInputs(inputs: MeshInput | MeshInput[], options: RunOptions) {
  const given: (ItemWithUnits | Skipped)[][] = [];
  const stored = new Map<MeshItem | Skipped, LibraryMesh>();
  for (const [position, input] of (Array.isArray(inputs) ? inputs : [inputs]).entries()) {
    if (!(await isLibrary(input))) {
      given.push(await expandInput(input, position));
      continue;
    }
    for (const mesh of await libraryMeshes(input as string)) {
      const item = await itemOf(mesh);
      if (!isSkipped(item) && isUnchanged(mesh, item)) stored.set(item, mesh);
      given.push([item]);
    }
  }
  const items = distinctFiles(given.flat()) as (ItemWithUnits | Skipped)[];
  const isStored = (item: MeshItem | Skipped) =>
    stored.has(item) && !(options.parts && (item as MeshItem).part === undefined);
  const unitsOf = (item: ItemWithUnits | Skipped) => (isSkipped(item) ? undefined : item.units) ?? options.units;
  const numbered = items.map((item, order) => ({ ...item, order }));
  let meshes: (Readable & { item: { order: number } })[] = numbered
    .filter(({ order }) => isStored(items[order]))
    .map((item) => ({ ...(stored.get(items[item.order]) as LibraryMesh), item: item as MeshItem & { order: number } }));
  let skipped: Skipped[] = [];
  for (const batch of groupBy(
    numbered.filter(({ order }) => !isStored(items[order])),
    unitsOf,
  )) {
    const described = await describeItems(batch, FINGERPRINT_RECIPE, { ...options, units: unitsOf(batch[0]) });
    [meshes, skipped] = [meshes.concat(described.meshes), skipped.concat(described.skipped)];
  }
  return { meshes: meshes.sort((a, b) => a.item.order - b.item.order) as Readable[], skipped };
}
