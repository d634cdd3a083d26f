import { MeshkindError } from '../base/errors.js';

/** Between an archive's path and a file's path in it. */
export const INSIDE = '!/';

export function isArchiveName(name: string): boolean {
  return /\.zip$/i.test(name);
}

export function isClutter(name: string): boolean {
  return name.startsWith('.') || name === '__MACOSX';
}

export function nestedArchive(): MeshkindError {
  return new MeshkindError('TOO_LARGE', 'an archive in an archive is past the limit on nesting; unpack the outer one');
}
