// The files that tidying looks at.
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isSkipped, MeshkindError, type Skipped } from '../../base/errors.js';
import { fileError } from '../file-error.js';
import { isArchiveName, splitArchivePath } from '../inputs/archives.js';
import { findMeshes } from '../inputs/find-meshes.js';
import type { FileLocation, MeshItem } from '../inputs/items.js';
import { isWithin } from '../inputs/sources.js';

/** In the tidied folder. Every command passes over it, as over all names that start with a dot. */
export const HOLDING_FOLDER = '.meshkind-tidy';

export interface TidyFolder {
  /** As the user gave it. */
  given: string;
  real: string;
}

/** An ordinary file, reached through no link. */
export interface LooseFile extends MeshItem {
  place: FileLocation;
  real: string;
  /** Its path from the folder that the user named. */
  inner: string;
  isProtected: boolean;
  hasHardLinks: boolean;
}

export function openFolder(given: string): TidyFolder {
  if (typeof given !== 'string') throw new MeshkindError('BAD_OPTION', 'tidy takes the path of a folder');
  try {
    const real = realpathSync.native(given);
    if (!statSync(real).isDirectory()) throw new MeshkindError('BAD_OPTION', `${given} is not a folder; name one`);
    if (real.split(sep).includes(HOLDING_FOLDER))
      throw new MeshkindError(
        'BAD_OPTION',
        `${given} holds files that were set aside; name the folder that was tidied`,
      );
    return { given, real };
  } catch (error) {
    throw fileError(error, 'read', `the folder ${given}`);
  }
}

/** A folder to keep may be named from the working folder, or from the tidied one. */
export function openKeptFolder(given: string, tidied: TidyFolder): TidyFolder {
  const inside = join(tidied.given, `${given}`);
  return openFolder(!existsSync(given) && existsSync(inside) ? inside : given);
}

/** A path under the folder, as `findMeshes` would spell it. */
export function shownIn({ given }: TidyFolder, inner: string): string {
  return given.endsWith(sep) ? given + inner : given + sep + inner;
}

/**
 * Leaves out what is in an archive or behind a link. Such a file can be neither moved nor relied on: the archive may be
 * deleted next, and the link may lead to the spare itself.
 */
export async function listLooseFiles(folders: TidyFolder[], kept: TidyFolder[], keptFiles: Set<string>) {
  const files = new Map<string, LooseFile>();
  const skipped: Skipped[] = [];
  for (const folder of folders)
    for (const { folders: _, ...item } of (await findMeshes(folder.given)).meshes) {
      if (isSkipped(item)) {
        if (!isArchiveName(splitArchivePath(item.path).file)) skipped.push(item);
        continue;
      }
      const place = item.place as FileLocation;
      const inner = item.path.slice(shownIn(folder, '').length);
      const real = join(folder.real, inner);
      if (place.entry !== undefined || files.has(real)) continue;
      const stats = lstatSync(real, { throwIfNoEntry: false });
      if (!stats?.isFile() || realpathSync.native(real) !== real) continue;
      const isProtected = keptFiles.has(real) || kept.some((each) => isWithin(each.real, real));
      files.set(real, { ...item, place, real, inner, isProtected, hasHardLinks: stats.nlink > 1 });
    }
  return { files: [...files.values()], skipped };
}
