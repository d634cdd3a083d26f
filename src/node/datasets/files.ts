// Labels and splits from files, in place of folder names.
import { isSkipped, MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import { keyOf } from '../../base/spelling.js';
import { listed } from '../../base/text.js';
import type { SplitName } from '../../evaluate/splits.js';
import type { Found } from '../inputs/items.js';
import { splitPartName } from '../inputs/items.js';
import { splitNamed } from './folders.js';
import { type LabelFile, splitInName } from './label-file.js';
import type { LabelledItem, Listing } from './listing.js';
import type { MeshLookup } from './lookup.js';

/** The split that a mesh's folders put it in. One named like its label is its class. */
function splitInFolders({ folders }: Found, label: string): SplitName | undefined {
  return folders.map((folder) => (folder === label ? undefined : splitNamed(folder))).find(Boolean);
}

/** A mesh that is listed twice counts once, or not at all if the two differ. */
export function withoutRepeats(listing: Listing, identityOf: (item: LabelledItem) => unknown): Listing {
  const firsts = new Map<unknown, LabelledItem>();
  const conflicts = new Map<LabelledItem, Skipped>();
  const shown = ({ label, split }: LabelledItem) => `"${label}"${split ? ` (${split})` : ''}`;
  for (const item of listing.items) {
    const first = firsts.get(identityOf(item)) ?? item;
    firsts.set(identityOf(item), first);
    if (first === item || (keyOf(item.label) === keyOf(first.label) && item.split === first.split)) continue;
    const why = `it is listed both as ${shown(first)} and as ${shown(item)}; keep one`;
    conflicts.set(first, skipped(first.path, new MeshkindError('BAD_DATASET', why)));
  }
  return {
    items: [...firsts.values()].filter((item) => !conflicts.has(item)),
    strays: [...listing.strays, ...conflicts.values()],
    notes: listing.notes,
  };
}

/** Labels the meshes that the tables list. `named` are the files of those. */
export function labelByTables(lookup: MeshLookup, tables: LabelFile[]): Listing & { named: Set<Found> } {
  const all: Listing = { items: [], strays: [], notes: tables.flatMap(({ notes }) => notes) };
  const named = new Set<Found>();
  for (const table of tables) {
    // One file alone is a whole data set, whatever its name.
    const tableSplit = tables.length > 1 ? splitInName(table.path) : undefined;
    for (const row of table.rows) {
      const match = lookup.match(row, table.path);
      if (isSkipped(match)) all.strays.push(match);
      else if (row.label !== '') {
        const { mesh, path, part } = match;
        const { folders: _, ...item } = mesh;
        const split = row.split ?? tableSplit ?? splitInFolders(mesh, row.label);
        all.items.push({ ...item, path, part, label: row.label, split });
        named.add(mesh);
      }
    }
  }
  const listing = withoutRepeats(all, ({ path }) => path);
  listing.items.sort((a, b) => (a.path < b.path ? -1 : 1));
  if (listing.items.length > 0) return { ...listing, named };
  const [stray] = listing.strays;
  throw new MeshkindError(
    'BAD_DATASET',
    `no mesh in ${lookup.place} has a label in ${listed(tables.map(({ path }) => path))}${stray ? `: "${stray.path}": ${stray.error.message}` : '; add a row for each'}`,
  );
}

/** Gives labelled meshes the split of the list that names them. The others keep theirs, or else are left out. */
export function splitByLists(listing: Listing, lookup: MeshLookup, lists: LabelFile[], keepsOthers: boolean): Listing {
  const splits = new Map<string, (SplitName | undefined)[]>();
  const strays = [...listing.strays];
  for (const list of lists)
    for (const row of list.rows) {
      const match = lookup.match(row, list.path);
      if (isSkipped(match)) strays.push(match);
      else splits.set(match.path, [...new Set([...(splits.get(match.path) ?? []), row.split])]);
    }
  const splitsOf = ({ path }: LabelledItem) => splits.get(path) ?? splits.get(splitPartName(path).file);
  const items = listing.items.flatMap(
    (item) => splitsOf(item)?.map((split) => ({ ...item, split })) ?? (keepsOthers ? item : []),
  );
  const others = listing.items.filter((item) => !splitsOf(item));
  const notes = [...listing.notes];
  if (others.length > 0 && lists.some(({ path }) => splitInName(path) === 'train'))
    notes.push(
      `${others.length} of the ${listing.items.length} meshes are in no list and ${keepsOthers ? 'count as training meshes' : 'are left out'}, such as ${others[0].path}.`,
    );
  return withoutRepeats({ items, strays, notes }, ({ path }) => path);
}
