// Opens a page's files for the readers.
import { MeshkindError, type Skipped, skipped } from '../base/errors.js';
import { INSIDE, isArchiveName, isClutter, nestedArchive } from '../formats/archive-names.js';
import { type ArchiveEntry, openArchive } from '../formats/packing.js';
import { hasMeshExtension, holdsPoints } from '../formats/read.js';
import { ByteReader, type Source } from '../formats/source.js';
import type { Item } from './inputs.js';

const CHUNK_BYTES = 1 << 22;

async function readRange(blob: Blob, start: number, length: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.slice(start, start + length).arrayBuffer());
  } catch {
    throw new MeshkindError(
      'UNREADABLE',
      'the browser cannot read it: it is a folder, or has changed; choose it again',
    );
  }
}

function entryOf(blob = new Blob()): ArchiveEntry {
  return {
    size: blob.size,
    async *chunks() {
      for (let start = 0; start < blob.size; start += CHUNK_BYTES) yield await readRange(blob, start, CHUNK_BYTES);
    },
  };
}

export function entriesOf(items: Item[]): Map<string, ArchiveEntry> {
  return new Map(items.map(({ path, blob }) => [path, entryOf(blob)]));
}

/** The path that `name` stands for in the file `from`. */
function beside(from: string, name: string): string {
  const names = from.split('/').slice(0, -1);
  for (const step of name.split(/[/\\]/)) {
    if (step === '..') names.pop();
    else if (step !== '.') names.push(step);
  }
  return names.join('/');
}

function sourceOf(name: string, entry: ArchiveEntry, others: Map<string, ArchiveEntry>): Source {
  const sibling = async (wanted: string) => {
    const path = beside(name, wanted);
    // Files chosen one by one come without their folders.
    const found = others.get(path) ?? others.get(path.slice(path.lastIndexOf('/') + 1));
    if (found) return new ByteReader(found).rest();
    throw new MeshkindError('NOT_FOUND', `it refers to ${wanted}; give the two together, or save the mesh as GLB`);
  };
  return { name, ...entry, sibling };
}

async function isWanted(name: string, entry: ArchiveEntry): Promise<boolean> {
  if (name.split('/').some(isClutter)) return false;
  return hasMeshExtension(name) || isArchiveName(name) || holdsPoints({ name, ...entry });
}

/** The files that an item stands for: itself, or the meshes in it if it is a zip archive. */
export async function openItem(
  { path, blob, arrays, isInFolder }: Item,
  buffers: Map<string, ArchiveEntry>,
): Promise<((Item & { source: Source }) | Skipped)[]> {
  if (isInFolder && !(await isWanted(path.slice(path.indexOf('/') + 1), entryOf(blob)))) return [];
  if (!blob || !isArchiveName(path)) return [{ path, arrays, source: sourceOf(path, entryOf(blob), buffers) }];
  const entries = await openArchive(blob.size, (start, length) => readRange(blob, start, length));
  const wanted: [string, ArchiveEntry][] = [];
  for (const named of [...entries].sort(([a], [b]) => (a < b ? -1 : 1)))
    if (await isWanted(...named)) wanted.push(named);
  if (wanted.length === 0) throw new MeshkindError('NOT_FOUND', 'it holds no mesh files; choose another');
  return wanted.map(([name, entry]) =>
    isArchiveName(name)
      ? skipped(path + INSIDE + name, nestedArchive())
      : { path: path + INSIDE + name, source: sourceOf(name, entry, entries) },
  );
}
