import { open, stat } from 'node:fs/promises';
import { type ArchiveEntry, openArchive } from '../formats/packing.js';

export { INSIDE, isArchiveName } from '../formats/archive-names.js';

let latest: { identity: string; entries: Promise<Map<string, ArchiveEntry>> } | undefined;

async function readRange(path: string, start: number, length: number): Promise<Uint8Array> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, start).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** The files in a zip archive on disk. The last listing is kept, since an archive's meshes come one after another. */
export async function archiveAt(path: string): Promise<Map<string, ArchiveEntry>> {
  const { dev, ino, size, mtimeMs } = await stat(path);
  const identity = `${path} ${dev} ${ino} ${size} ${mtimeMs}`;
  if (latest?.identity !== identity)
    latest = {
      identity,
      entries: openArchive(size, (start, length) => readRange(path, start, Math.min(length, size))),
    };
  return latest.entries;
}
