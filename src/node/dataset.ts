import { checkChoice, isSkipped, MeshkindError, type Skipped } from '../base/errors.js';
import { type Labelled, PARTS, type Part } from '../evaluate/splits.js';
import { FORMAT_NAMES } from '../formats/read.js';
import { fileError } from './files.js';
import { expandInput, type Found, findMeshes, type MeshInput, type MeshItem, skipped } from './inputs.js';

/** A folder of class folders, or a list of labelled meshes. */
export type Dataset = string | (Labelled & { mesh: MeshInput })[];

export type LabelledItem = (MeshItem | Skipped) & Labelled;

export interface Listing {
  items: LabelledItem[];
  /** Meshes that belong to no class. */
  strays: Skipped[];
}

const PART_FOLDERS: [RegExp, Part][] = [
  [/^train(ing)?$/i, 'train'],
  [/^val(id|idation)?$/i, 'val'],
  [/^test(ing)?$/i, 'test'],
];

function partNamed(folder = ''): Part | undefined {
  return PART_FOLDERS.find(([pattern]) => pattern.test(folder))?.[1];
}

/** A lone `train` among other folders is a class of vehicles, not a split. */
function startsWithParts(found: Found[]): boolean {
  const parts = new Set(found.filter(({ folders }) => folders.length > 1).map(({ folders }) => partNamed(folders[0])));
  const onlyParts = found.every(({ folders }) => folders.length === 0 || partNamed(folders[0]));
  return onlyParts || (parts.has('train') && (parts.has('test') || parts.has('val')));
}

function listFolder(root: string): Listing {
  let found: Found[];
  try {
    found = findMeshes(root);
  } catch (error) {
    throw fileError(error, 'read', `the data set ${root}`);
  }
  if (found.length === 0)
    throw new MeshkindError('BAD_DATASET', `${root} holds no mesh files (${FORMAT_NAMES}); check the path`);
  const partsFirst = startsWithParts(found);
  const outside = new MeshkindError(
    'BAD_DATASET',
    `not in a class folder; move it to ${partsFirst ? '<split>/<class>/' : '<class>/'}`,
  );
  const listing: Listing = { items: [], strays: [] };
  for (const { folders, ...item } of found) {
    const [label, part] = partsFirst ? [folders[1], folders[0]] : folders;
    const split = partNamed(part);
    // macOS stores accents apart from their letters, and other systems do not.
    if (label !== undefined && (split || !partsFirst)) listing.items.push({ ...item, label: label.normalize(), split });
    else listing.strays.push(isSkipped(item) ? item : skipped(item.path, outside));
  }
  if (listing.items.length === 0) {
    throw new MeshkindError(
      'BAD_DATASET',
      `${root} has no class folders; put each class's meshes in a folder of its name`,
    );
  }
  return listing;
}

/** Lists a data set laid out as <class>/…, <class>/<split>/… or <split>/<class>/…, or given mesh by mesh. */
export function listDataset(dataset: Dataset): Listing {
  if (typeof dataset === 'string') return listFolder(dataset);
  if (!Array.isArray(dataset))
    throw new MeshkindError('BAD_OPTION', 'a data set must be a path or an array of {mesh, label}');
  const items = dataset.flatMap(({ mesh, label, split }, position) => {
    if (typeof label !== 'string' || label === '')
      throw new MeshkindError('BAD_DATASET', `example ${position} needs a label that is text`);
    checkChoice('split', split, PARTS);
    return expandInput(mesh, position).map((item) => ({ ...item, label, split }));
  });
  return { items, strays: [] };
}
