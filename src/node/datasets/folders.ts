import { basename } from 'node:path';
import { isSkipped, MeshkindError, skipped } from '../../base/errors.js';
import { keyOf } from '../../base/spelling.js';
import type { SplitName } from '../../evaluate/splits.js';
import type { Found } from '../inputs/items.js';
import type { DatasetFolder, Listing } from './listing.js';
import { isSynset } from './shapenet.js';

export const DEFAULT_DEPTH = 1;

const SPLIT_WORDS: [RegExp, SplitName][] = [
  [/^train(ing)?$/i, 'train'],
  [/^(val(id|idation)?|dev)$/i, 'val'],
  [/^test(ing)?$/i, 'test'],
];

export function splitNamed(name = ''): SplitName | undefined {
  return SPLIT_WORDS.find(([pattern]) => pattern.test(name))?.[1];
}

/** A lone `train` among other folders is a class of vehicles, not a split. */
function startsWithSplits(found: Found[]): boolean {
  const splits = new Set(
    found.filter(({ folders }) => folders.length > 1).map(({ folders }) => splitNamed(folders[0])),
  );
  const onlySplits = found.every(({ folders }) => folders.length === 0 || splitNamed(folders[0]));
  return onlySplits || (splits.has('train') && (splits.has('test') || splits.has('val')));
}

/** An archive's name counts as a folder's where it names a split, or where no folder inside it could be the class. */
function withArchiveName(mesh: Found, root: string): Found {
  const place = isSkipped(mesh) ? undefined : mesh.place;
  if (!place?.entry || root.startsWith(place.file)) return mesh;
  const name = basename(place.file).replace(/\.zip$/i, '');
  const inner = place.entry.split('/').slice(0, -1);
  if (inner.length > 0 && (!splitNamed(name) || inner.some((folder) => splitNamed(folder)))) return mesh;
  return { ...mesh, folders: [...mesh.folders.slice(0, mesh.folders.length - inner.length), name, ...inner] };
}

/**
 * Zipping or downloading a data set usually wraps it in one folder, which is no class. Beside `known` classes it may
 * be one after all, with folders of its own.
 */
function wrapperOf(meshes: Found[], known: string[]): string | undefined {
  const inFolders = meshes.filter(({ folders }) => folders.length > 0);
  const wrapper = inFolders[0]?.folders[0];
  if (wrapper === undefined || splitNamed(wrapper) || inFolders.some(({ folders }) => folders[0] !== wrapper))
    return undefined;
  const deeper = inFolders.filter(({ folders }) => folders.length > 1);
  const isOneClass = deeper.every(({ folders }) => folders.length === 2 && splitNamed(folders[1]));
  const keys = new Set(known.map(keyOf));
  if (isOneClass || isSynset(wrapper) || 2 * deeper.length <= inFolders.length || keys.has(keyOf(wrapper)))
    return undefined;
  if (meshes.every((mesh) => !isSkipped(mesh) && mesh.place?.entry)) return wrapper;
  const inner = [...new Set(deeper.map(({ folders }) => folders[1]))];
  const holdsClasses =
    keys.size === 0 ? inner.length > 1 : inner.some((name) => keys.has(keyOf(name)) || splitNamed(name));
  return holdsClasses ? wrapper : undefined;
}

/** The names that a data set's first folders could give its classes, with or without a wrapper. */
export function topClasses({ meshes }: DatasetFolder): string[] {
  const start = wrapperOf(meshes, []) === undefined ? 0 : 1;
  return [...new Set(meshes.flatMap(({ folders }) => folders.slice(start).find((name) => !splitNamed(name)) ?? []))];
}

/** Reads a class and a split from the folders on the way to a mesh. */
class Layout {
  readonly splitsFirst: boolean;
  /** The levels at which some folder is `val` or `test`. Elsewhere an inner `train` may be a class of vehicles. */
  private readonly splitLevels = new Set<number>();

  constructor(meshes: Found[]) {
    this.splitsFirst = startsWithSplits(meshes);
    for (const { folders } of meshes)
      for (const [level, name] of folders.entries())
        if ((splitNamed(name) ?? 'train') !== 'train') this.splitLevels.add(level);
  }

  read(folders: string[], depth: number): { label?: string; split?: SplitName } {
    let split = this.splitsFirst ? splitNamed(folders[0]) : undefined;
    if (this.splitsFirst && !split) return {};
    const names: string[] = [];
    for (let level = this.splitsFirst ? 1 : 0; level < folders.length; level++) {
      const isComplete = names.length === depth;
      const maySplit = !split && level > 0 && (isComplete || this.splitLevels.has(level));
      if (maySplit && splitNamed(folders[level])) split = splitNamed(folders[level]);
      else if (isComplete) break;
      else names.push(folders[level]);
    }
    return { label: names.length > 0 ? names.join('/') : undefined, split };
  }
}

/** Says so where classes have folders of their own, unless those are ShapeNet's models. */
function nestingNotes(meshes: Found[], layout: Layout, depth: number): string[] {
  const classesAt = (level: number) =>
    new Set(meshes.flatMap(({ folders }) => layout.read(folders, level).label ?? []));
  const [classes, finer] = [classesAt(depth), classesAt(depth + 1)];
  const example = [...finer].find((label) => !classes.has(label) && !splitNamed(basename(label)));
  if (example === undefined || [...classes].every(isSynset)) return [];
  return [
    `Folders inside a class, such as ${example}, count as that class. --depth ${depth + 1} makes ${finer.size} classes of these ${classes.size}.`,
  ];
}

/** Labels a data set laid out as <class>/…, <class>/<split>/… or <split>/<class>/… */
export function labelByFolders(
  { root, meshes: found, folders: allFolders }: DatasetFolder,
  { depth = DEFAULT_DEPTH, known }: { depth?: number; known: string[] },
): Listing {
  const named = found.map((mesh) => withArchiveName(mesh, root));
  const wrapper = wrapperOf(named, known);
  const unwrap = (folders: string[]) =>
    wrapper === undefined ? folders : folders[0] === wrapper ? folders.slice(1) : [];
  const meshes = named.map((mesh) => ({ ...mesh, folders: unwrap(mesh.folders) }));
  const layout = new Layout(meshes);
  const outside = new MeshkindError(
    'BAD_DATASET',
    `not in a class folder; move it to ${wrapper === undefined ? '' : `${wrapper}/`}${layout.splitsFirst ? '<split>/' : ''}<class>/`,
  );
  const listing: Listing = { items: [], strays: [], notes: nestingNotes(meshes, layout, depth) };
  for (const { folders, ...item } of meshes) {
    const { label, split } = layout.read(folders, depth);
    if (label !== undefined) listing.items.push({ ...item, label, split });
    else listing.strays.push(isSkipped(item) ? item : skipped(item.path, outside));
  }
  if (listing.items.length === 0) {
    throw new MeshkindError(
      'BAD_DATASET',
      `${root} has no class folders; put each class's meshes in a folder of its name, or give a file of labels`,
    );
  }
  if (wrapper !== undefined) listing.notes.unshift(`The classes are taken from the folders inside ${wrapper}.`);
  const withParents = (label: string) => label.split('/').map((_, level, names) => names.slice(0, level + 1).join('/'));
  const filled = new Set([...new Set(listing.items.map(({ label }) => label))].flatMap(withParents));
  const labels = allFolders.flatMap((folders) => layout.read(unwrap(folders), depth).label ?? []);
  const empty = new Set(labels.filter((label) => !filled.has(label)));
  if (empty.size > 0)
    listing.notes.push(`These folders hold no mesh, so they are not classes: ${[...empty].join(', ')}.`);
  return listing;
}
