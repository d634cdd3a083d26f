import { basename } from 'node:path';
import { isSkipped, MeshkindError, skipped } from '../../base/errors.js';
import type { SplitName } from '../../evaluate/splits.js';
import type { Findings, Found } from '../inputs/find-meshes.js';
import type { Listing } from './listing.js';

const PART_NAMES: [RegExp, SplitName][] = [
  [/^train(ing)?$/i, 'train'],
  [/^(val(id|idation)?|dev)$/i, 'val'],
  [/^test(ing)?$/i, 'test'],
];

export function splitNamed(name = ''): SplitName | undefined {
  return PART_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** A lone `train` among other folders is a class of vehicles, not a split. */
function startsWithParts(found: Found[]): boolean {
  const parts = new Set(found.filter(({ folders }) => folders.length > 1).map(({ folders }) => splitNamed(folders[0])));
  const onlyParts = found.every(({ folders }) => folders.length === 0 || splitNamed(folders[0]));
  return onlyParts || (parts.has('train') && (parts.has('test') || parts.has('val')));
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

/** Zipping a data set usually wraps it in one folder, which is no class. */
function unwrapped({ meshes, folders }: Findings): Findings {
  const [wrapper] = meshes[0].folders;
  const isWrapped =
    !splitNamed(wrapper) && meshes.every((mesh) => mesh.folders.length > 1 && mesh.folders[0] === wrapper);
  if (!isWrapped || meshes.every((mesh) => mesh.folders.length === 2 && splitNamed(mesh.folders[1])))
    return { meshes, folders };
  const isZipped = meshes.every((mesh) => !isSkipped(mesh) && mesh.place?.entry);
  return isZipped
    ? { meshes: meshes.map((mesh) => ({ ...mesh, folders: mesh.folders.slice(1) })), folders: [] }
    : { meshes, folders };
}

/** Labels a data set laid out as <class>/…, <class>/<split>/… or <split>/<class>/… */
export function labelByFolders(root: string, findings: Findings): Listing {
  const named = findings.meshes.map((mesh) => withArchiveName(mesh, root));
  const { meshes, folders: allFolders } = unwrapped({ ...findings, meshes: named });
  const partsFirst = startsWithParts(meshes);
  const classOf = (folders: string[]) => (!partsFirst ? folders[0] : splitNamed(folders[0]) && folders[1]);
  const outside = new MeshkindError(
    'BAD_DATASET',
    `not in a class folder; move it to ${partsFirst ? '<split>/<class>/' : '<class>/'}`,
  );
  const listing: Listing = { items: [], strays: [], notes: [] };
  for (const { folders, ...item } of meshes) {
    const label = classOf(folders);
    if (label !== undefined) listing.items.push({ ...item, label, split: splitNamed(folders[partsFirst ? 0 : 1]) });
    else listing.strays.push(isSkipped(item) ? item : skipped(item.path, outside));
  }
  if (listing.items.length === 0) {
    throw new MeshkindError(
      'BAD_DATASET',
      `${root} has no class folders; put each class's meshes in a folder of its name, or give a file of labels`,
    );
  }
  const filled = new Set(listing.items.map(({ label }) => label));
  const empty = new Set(allFolders.flatMap((folders) => classOf(folders) ?? []).filter((label) => !filled.has(label)));
  if (empty.size > 0)
    listing.notes.push(`These folders hold no mesh, so they are not classes: ${[...empty].join(', ')}.`);
  return listing;
}
