import { open, stat } from 'node:fs/promises';
import { type ArchiveEntry, openArchive } from '../../formats/packing.js';

export { INSIDE, isArchiveName } from '../../formats/archive-names.js';

/** Parts `a.zip!/inner/b.stl`. On Windows a path that was made absolute has backslashes there too. */
export function splitArchivePath(path: string): { file: string; entry?: string } {
  const [, file, inner = ''] = /^(.*?\.zip)!(?:[/\\](.*))?$/is.exec(path) ?? [];
  return file === undefined ? { file: path } : { file, entry: inner.replaceAll('\\', '/') };
}

/** An archive's meshes come one after another, and aligning copies goes back and forth between a few archives. */
const KEPT_LISTINGS = 4;

/** The latest used comes last. */
const listings = new Map<string, Promise<Map<string, ArchiveEntry>>>();

async function readRange(path: string, start: number, length: number): Promise<Uint8Array> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, start).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** The files in a zip archive on disk. */
export async function archiveAt(path: string): Promise<Map<string, ArchiveEntry>> {
  const { dev, ino, size, mtimeMs } = await stat(path);
  const identity = `${path} ${dev} ${ino} ${size} ${mtimeMs}`;
  const entries =
    listings.get(identity) ?? openArchive(size, (start, length) => readRange(path, start, Math.min(length, size)));
  listings.delete(identity);
  listings.set(identity, entries);
  for (const stale of [...listings.keys()].slice(0, -KEPT_LISTINGS)) listings.delete(stale);
  return entries;
}
