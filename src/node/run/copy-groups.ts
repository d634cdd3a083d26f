import { pick } from '../../base/arrays.js';
import { FINGERPRINT_RECIPE, type Recipe, type StoredDescription } from '../../descriptors/descriptors.js';
import { groupCopies, possibleCopies } from '../../methods/copy-groups.js';
import type { MeshItem } from '../inputs/items.js';
import { describeItems } from './describe-items.js';
import type { RunOptions } from './options.js';

type Groupable = StoredDescription & { item?: MeshItem };

/** Groups are found by fingerprint, so that every method gets the same splits. Only the meshes that need one get it. */
async function groupByFingerprint(meshes: Groupable[], options: RunOptions): Promise<number[]> {
  const rows = possibleCopies(meshes);
  const items = pick(meshes, rows).map(({ item }, place) => ({ ...(item as MeshItem), row: rows[place] }));
  const { meshes: described } = await describeItems(items, FINGERPRINT_RECIPE, options);
  const groups = meshes.map((_, row) => row);
  for (const [place, first] of groupCopies(described).entries())
    groups[described[place].item.row] = described[first].item.row;
  return groups;
}

/** Gives each mesh its `copyGroup`, in place, since there may be a million. Those that `recipe` gave no fingerprint need their `item`. */
export async function withCopyGroups<Mesh extends Groupable>(meshes: Mesh[], recipe: Recipe, options: RunOptions) {
  const groups =
    recipe.descriptor === FINGERPRINT_RECIPE.descriptor
      ? groupCopies(meshes)
      : await groupByFingerprint(meshes, options);
  return meshes.map((mesh, row) => Object.assign(mesh, { copyGroup: groups[row] }));
}
