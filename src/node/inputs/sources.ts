// Opens an item's bytes, and the files beside it that it refers to.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { ByteReader, type Chunks, checkFileSize, type Source } from '../../formats/source.js';
import { fileError } from '../file-error.js';
import { archiveAt } from './archives.js';
import type { FileLocation, MeshItem } from './items.js';

const CHUNK_BYTES = 1 << 22;

/** Most files fit here whole. Reusing it spares the system from mapping fresh memory for each. */
const smallFile = Buffer.allocUnsafeSlow(CHUNK_BYTES);

export function* fileChunks(
  path: string,
  bufferFor: () => Buffer = () => Buffer.allocUnsafe(CHUNK_BYTES),
): Generator<Uint8Array> {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (;;) {
      const buffer = bufferFor();
      const length = readSync(file, buffer);
      if (length === 0) return;
      yield buffer.subarray(0, length);
    }
  } catch (error) {
    throw fileError(error, 'read');
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export async function hashOf(chunks: Chunks): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('base64');
}

function outside(name: string): MeshkindError {
  return new MeshkindError(
    'UNREADABLE',
    `it refers to ${name}, which is outside the folder given and is not opened; give the folder that holds both`,
  );
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** Gives the path to open in place of `path`, or throws if it may not be read. */
export type Guard = (path: string) => string;

const unguarded: Guard = (path) => path;

async function siblingSource({ file, entry, root }: FileLocation, given: string, guard: Guard): Promise<Source> {
  const name = given.replaceAll('\\', '/');
  if (entry !== undefined) {
    const found = (await archiveAt(guard(file))).get(posix.join(posix.dirname(entry), name));
    if (!found)
      throw new MeshkindError(
        'NOT_FOUND',
        `it refers to ${given}, which is not in the archive; add it, or save the mesh as GLB`,
      );
    return { name, ...found };
  }
  const path = resolve(dirname(file), name);
  // Checked before the disk is asked anything, and again with links followed.
  if (!isWithin(resolve(root), path)) throw outside(given);
  const real = realpathSync(guard(path));
  const stats = statSync(real);
  if (!isWithin(realpathSync(root), real) || !stats.isFile()) throw outside(given);
  return { name, size: stats.size, chunks: () => fileChunks(real) };
}

export async function readSibling(place: FileLocation, name: string, guard = unguarded): Promise<Uint8Array> {
  try {
    return await new ByteReader(await siblingSource(place, name, guard)).rest();
  } catch (error) {
    throw fileError(error, 'read', `its file ${name}`);
  }
}

async function chunksAt({ file, entry }: FileLocation, size: number): Promise<Pick<Source, 'size' | 'chunks'>> {
  if (entry !== undefined) {
    const found = (await archiveAt(file).catch((error) => Promise.reject(fileError(error, 'read')))).get(entry);
    if (!found) throw new MeshkindError('NOT_FOUND', 'the archive no longer holds it; run again');
    const whole = found.size < CHUNK_BYTES && (await new ByteReader(found).rest());
    return whole ? { size: whole.length, chunks: () => [whole] } : found;
  }
  if (size >= CHUNK_BYTES) return { size, chunks: () => fileChunks(file) };
  let filled = 0;
  for (const chunk of fileChunks(file, () => smallFile.subarray(filled))) filled += chunk.length;
  return { size: filled, chunks: () => [smallFile.subarray(0, filled)] };
}

/** The hash of a file's bytes. Unlike `openSource`, several may be under way at once. */
export async function contentAt(place: FileLocation): Promise<string> {
  return hashOf((await chunksAt(place, Infinity)).chunks());
}

export function sourceName({ path, place }: MeshItem): string {
  return place?.entry ?? place?.file ?? path;
}

async function givenSibling({ path, givenSiblings: files }: MeshItem, given: string): Promise<Uint8Array> {
  const name = given.replaceAll('\\', '/');
  // Files chosen one by one come without their folders.
  const found = files?.get(posix.join(posix.dirname(path), name)) ?? files?.get(posix.basename(name));
  if (found) return found;
  throw new MeshkindError('NOT_FOUND', `it refers to ${given}; give the two together, or save the mesh as GLB`);
}

/** A small file is read once, and its source lasts until the next is opened. */
export async function openSource(item: MeshItem, guard = unguarded): Promise<Source> {
  const { size, place, bytes = new Uint8Array(0) } = item;
  checkFileSize(size);
  if (!place)
    return {
      name: sourceName(item),
      size,
      chunks: () => [bytes],
      sibling: item.givenSiblings && ((name) => givenSibling(item, name)),
    };
  return {
    name: sourceName(item),
    ...(await chunksAt({ ...place, file: guard(place.file) }, size)),
    sibling: (name) => readSibling(place, name, guard),
  };
}
