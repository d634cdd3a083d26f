import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { MeshkindError, skipped } from '../../base/errors.js';
import type { SplitName } from '../../evaluate/splits.js';
import { fileError } from '../file-error.js';
import type { Found } from '../inputs/find-meshes.js';
import { splitPartName } from '../inputs/items.js';
import { splitNamed } from './folders.js';
import type { LabelledItem, Listing } from './listing.js';
import { MeshLookup } from './lookup.js';
import { isPrinceton, princetonRows } from './princeton.js';
import { keyOf } from './spelling.js';
import { tableRows } from './table.js';

const MAX_BYTES = 1 << 28;

async function readText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_BYTES)
      throw new MeshkindError('TOO_LARGE', `${path} is past the limit of ${MAX_BYTES >> 20} MB for labels; split it`);
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (error instanceof TypeError)
      throw new MeshkindError('BAD_DATASET', `${path} is not UTF-8 text; save it as "CSV UTF-8"`);
    throw fileError(error, 'read', `the labels ${path}`);
  }
}

/** `train.cla`, `coarse1Test.cla` and `shrec_val.csv` are each one split. */
function splitInName(path: string): SplitName | undefined {
  const parts = new Set(
    basename(path)
      .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
      .flatMap((word) => splitNamed(word) ?? []),
  );
  return parts.size === 1 ? [...parts][0] : undefined;
}

/** The split that a mesh's folders put it in. One named like its label is its class. */
function partInFolders({ folders }: Found, label: string): SplitName | undefined {
  return folders.map((folder) => (folder === label ? undefined : splitNamed(folder))).find(Boolean);
}

/** Labels the meshes that the files list. The others are left out. */
export async function labelByFiles(root: string, meshes: Found[], files: string[]): Promise<Listing> {
  const lookup = new MeshLookup(root, meshes);
  const listing: Listing = { items: [], strays: [], notes: [] };
  const labelled = new Map<string, LabelledItem[]>();
  const listed = new Set<Found>();
  const refuse = (path: string, code: 'NOT_FOUND' | 'BAD_DATASET', why: string) =>
    listing.strays.push(skipped(path, new MeshkindError(code, why)));

  for (const file of files) {
    const text = await readText(file);
    const find = (name: string) => [name, splitPartName(name).file].map((path) => lookup.find(path, file));
    const rows = isPrinceton(text)
      ? princetonRows(file, text)
      : await tableRows(file, text, (cell) => find(cell).flat().length > 0);
    for (const { names, label, split, line } of rows) {
      const name =
        names.find((each) => find(each).flat().length > 0) ??
        names.find((each) => /^m\d/.test(each)) ??
        names[names.length - 1];
      const [whole, byPart] = find(name);
      const [mesh, other] = whole.length > 0 ? whole : byPart;
      const where = `row ${line} of ${file}`;
      if (!mesh) refuse(name, 'NOT_FOUND', `${where} names no mesh in ${root}; check the path`);
      else if (other)
        refuse(name, 'BAD_DATASET', `${where} could mean ${mesh.path} or ${other.path}; write more of the path`);
      else if (label !== '') {
        const { folders: _, ...item } = mesh;
        const part = whole.length > 0 ? undefined : splitPartName(name).part;
        const path = part === undefined ? item.path : `${item.path}#${part}`;
        // One file alone is a whole data set, whatever its name.
        const inSplit = split ?? (files.length > 1 ? splitInName(file) : undefined) ?? partInFolders(mesh, label);
        labelled.set(path, [...(labelled.get(path) ?? []), { ...item, path, part, label, split: inSplit }]);
        listed.add(mesh);
      }
    }
  }

  for (const [path, [first, ...repeats]] of [...labelled].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const rival = repeats.find(({ label, split }) => keyOf(label) !== keyOf(first.label) || split !== first.split);
    const [one, another] = [first, rival ?? first].map(({ label, split }) => `"${label}"${split ? ` (${split})` : ''}`);
    if (rival) refuse(path, 'BAD_DATASET', `it is listed both as ${one} and as ${another}; keep one row`);
    else listing.items.push(first);
  }
  if (listing.items.length === 0) {
    throw new MeshkindError(
      'BAD_DATASET',
      `${files.join(' and ')} label no mesh in ${root}${listing.strays[0] ? `: "${listing.strays[0].path}": ${listing.strays[0].error.message}` : '; check them'}`,
    );
  }
  const unlisted = meshes.filter((mesh) => !listed.has(mesh));
  if (unlisted.length > 0)
    listing.notes.push(
      `${unlisted.length} of the ${meshes.length} meshes have no label and are left out, such as ${unlisted[0].path}.`,
    );
  return listing;
}
