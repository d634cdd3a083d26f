import { MeshkindError } from '../base/errors.js';

const ADVICE: Record<string, string> = {
  ENOENT: 'no such file or folder; check the path',
  ENOTDIR: 'a part of the path is not a folder; check the path',
  EACCES: 'permission denied; check its owner and mode',
  EPERM: 'permission denied; check its owner and mode',
  EISDIR: 'this is a folder; name a file',
  ELOOP: 'a link leads back to itself; mend the link',
  ENOSPC: 'the disk is full; free some space',
  EROFS: 'the disk is read-only; choose another place',
};

/** A system error in plain words, after `subject` if there is one. */
export function fileError(error: unknown, action: 'read' | 'write', subject?: string): MeshkindError {
  if (error instanceof MeshkindError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  const why = ADVICE[code] ?? message;
  const kind = action === 'write' ? 'UNWRITABLE' : code === 'ENOENT' ? 'NOT_FOUND' : 'UNREADABLE';
  return new MeshkindError(kind, subject === undefined ? why : `cannot ${action} ${subject}: ${why}`);
}
