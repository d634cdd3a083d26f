// The folders that a worker may read.
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { type Guard, isWithin } from '../inputs/sources.js';

/** Each folder as it was named, and with its links followed. */
export function resolveRoots(folders: string[]): string[] {
  const roots = folders.flatMap((folder) => {
    if (folder === '' || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new MeshkindError('BAD_OPTION', `the root "${folder}" is not a folder; check the path`);
    return [realpathSync.native(folder), ...(folder.includes('..') ? [] : [resolve(folder)])];
  });
  return [...new Set(roots)];
}

/** Judges a path by where it really leads, and does not tell whether one outside the roots exists. */
export function guardFor(roots: string[]): Guard {
  const check = (path: string) => {
    if (!roots.some((root) => isWithin(root, path)))
      throw new MeshkindError(
        'UNREADABLE',
        `it leads outside the worker's roots (${roots.join(', ')}); add its folder with --root`,
      );
    return path;
  };
  return (path) => {
    try {
      // The native call, like the system, follows a link before the `..` after it.
      return check(realpathSync.native(path));
    } catch (error) {
      check(resolve(path));
      throw error;
    }
  };
}
