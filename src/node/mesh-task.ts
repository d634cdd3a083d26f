// The work on one mesh. It runs in a child process, so that a reader that dies costs only its file.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { MeshkindError } from '../base/errors.js';
import { type Description, describeMesh, type Recipe } from '../descriptors/descriptors.js';
import { formatHint, READER_VERSION, readSource } from '../formats/read.js';
import { CLEANING_VERSION, cleanMesh } from '../mesh/clean.js';
import { inspectMesh, type MeshFacts } from '../mesh/inspect.js';
import { createMesh, type Mesh } from '../mesh/mesh.js';
import { type Linear, transformMesh } from '../mesh/transform.js';
import type { Cache } from './cache.js';
import { fileError } from './files.js';
import type { MeshItem } from './inputs.js';

export interface TaskItem extends MeshItem {
  /** Applied before cleaning. */
  transform?: Linear;
}

const CHUNK_BYTES = 1 << 22;
const MAX_FILE_BYTES = 2 ** 33;

/** Most files fit here whole. Reusing it spares the system from mapping fresh memory for each. */
const smallFile = Buffer.allocUnsafeSlow(CHUNK_BYTES);

function* fileChunks(path: string, bufferFor: () => Buffer): Generator<Uint8Array> {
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

/** Gives the item's bytes each time that it is called. A small file is read only once. */
function contentOf({ path, size, bytes }: MeshItem): () => Iterable<Uint8Array> {
  if (bytes) return () => [bytes];
  if (size > MAX_FILE_BYTES)
    throw new MeshkindError(
      'TOO_LARGE',
      `the file is past the limit of ${MAX_FILE_BYTES / 2 ** 30} GB; simplify it first`,
    );
  if (size >= CHUNK_BYTES) return () => fileChunks(path, () => Buffer.allocUnsafe(CHUNK_BYTES));
  let filled = 0;
  for (const chunk of fileChunks(path, () => smallFile.subarray(filled))) filled += chunk.length;
  return () => [smallFile.subarray(0, filled)];
}

export async function readItem(
  item: MeshItem,
  content = item.arrays ? undefined : contentOf(item),
): Promise<{ mesh: Mesh; format: string }> {
  if (item.arrays) return { mesh: createMesh(item.arrays), format: 'arrays' };
  return readSource({ name: item.path, size: item.size, chunks: content?.() ?? [] });
}

export async function inspectItem(item: TaskItem): Promise<MeshFacts & { format: string }> {
  const { mesh, format } = await readItem(item);
  return { format, ...inspectMesh(mesh) };
}

function cacheKey(item: TaskItem, recipe: Recipe, chunks: Iterable<Uint8Array>): string {
  const hash = createHash('sha256').update(
    JSON.stringify([READER_VERSION, CLEANING_VERSION, formatHint(item.path), recipe, item.transform]),
  );
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('base64');
}

export async function describeItem(
  item: TaskItem,
  recipe: Recipe,
  cache?: Cache<Description>,
): Promise<Description & { cached: boolean }> {
  const content = item.arrays ? undefined : contentOf(item);
  const key = cache && content && cacheKey(item, recipe, content());
  const known = key ? cache.get(key) : undefined;
  if (known) return { ...known, cached: true };
  const { mesh } = await readItem(item, content);
  const description = describeMesh(cleanMesh(item.transform ? transformMesh(mesh, item.transform) : mesh), recipe);
  if (key) cache.set(key, description);
  return { ...description, cached: false };
}
