// Tells a file from every other, whatever it is called and whatever is written to it.
import { type BigIntStats, statSync } from 'node:fs';
import { splitArchivePath } from '../../inputs/archives.js';
import { locationOf } from '../../inputs/find-meshes.js';
import type { FileLocation } from '../../inputs/items.js';

function statsOf(file: string): BigIntStats | undefined {
  try {
    return statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A deleted file's number is soon given to another, so the time of its birth is added. */
export function identityOf({ file, entry }: Pick<FileLocation, 'file' | 'entry'>): string | undefined {
  const stats = statsOf(file);
  return stats && [locationOf(file, '', stats).identity, stats.birthtimeNs || stats.mtimeNs, entry].join('|');
}

/** As a `FileLocation` has it, which tells apart the files that exist at one time. */
export function fileNumber(identity: string | null | undefined): string | undefined {
  return identity?.split('|')[0];
}

/** Of the file, or the archive, that is at a library's path now. */
export function fileNumberAt(path: string): string | undefined {
  return fileNumber(identityOf({ file: path }) ?? identityOf({ file: splitArchivePath(path).file }));
}
