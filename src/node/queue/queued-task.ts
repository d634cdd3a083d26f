// A file on its way to another machine: how it is named, described there in a child process, and checked on return.
import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { Recipe } from '../../descriptors/descriptors.js';
import { fileError } from '../file-error.js';
import { locationOf } from '../inputs/find-meshes.js';
import type { FileLocation, MeshItem } from '../inputs/items.js';
import { contentAt, type Guard, hashOf, openSource, readSibling, sourceName } from '../inputs/sources.js';
import { type CacheEntry, type DetailOptions, describeAfresh, hasSameSiblings } from '../workers/tasks/describe.js';
import { guardFor } from './roots.js';

export type FileItem = MeshItem & { place: FileLocation };

/** A file, by absolute paths. */
export interface QueuedItem extends Pick<MeshItem, 'path' | 'size' | 'part' | 'transform'> {
  place: FileLocation;
  /** The same with its links followed, for a worker that lacks the links. */
  real?: Pick<FileLocation, 'file' | 'root'>;
}

/** The file that a worker read, by its stamp and the hash of its bytes. */
type SeenFile = { stamp: string; content: string };
export type QueuedAnswer = { seen: SeenFile; entry: CacheEntry } | { seen?: SeenFile; error: Skipped['error'] };
export type QueuedTask = DetailOptions & { recipe: Recipe; roots: string[] };

export function toQueuedItem({ path, size, part, transform, place }: FileItem): QueuedItem {
  // Not `resolve`, which takes `link/..` for `.`. Windows does that too, and has paths that only `resolve` completes.
  const absolute = (name: string) =>
    sep !== '/' ? resolve(name) : isAbsolute(name) ? name : `${process.cwd()}/${name}`;
  const item = {
    path,
    size,
    part,
    transform,
    place: { ...place, file: absolute(place.file), root: absolute(place.root) },
  };
  try {
    const file = realpathSync.native(place.file);
    return file === item.place.file ? item : { ...item, real: { file, root: realpathSync.native(place.root) } };
  } catch {
    return item;
  }
}

/** Whether the other files that went into `entry` are the same on this machine, now. */
export function hasOwnSiblings({ place }: FileItem, entry: CacheEntry): Promise<boolean> {
  return hasSameSiblings(entry, { sibling: (name) => readSibling(place, name) }).catch(() => false);
}

/** Whether a worker read what this machine has. A file with another stamp may be a true copy. */
export async function isOfOwnFile(item: FileItem, answer: QueuedAnswer): Promise<boolean> {
  const { seen } = answer;
  if (seen && seen.stamp !== item.place.stamp && seen.content !== (await contentAt(item.place).catch(() => '')))
    return false;
  return 'error' in answer || hasOwnSiblings(item, answer.entry);
}

/** The file as this machine has it, by the first of its names that works. */
function locate({ place, real, size }: QueuedItem, guard: Guard): { place: FileLocation; size: number } {
  try {
    const stats = statSync(guard(place.file), { bigint: true });
    if (!stats.isFile()) throw new MeshkindError('UNREADABLE', 'not an ordinary file');
    return {
      place: { ...locationOf(place.file, place.root, stats), entry: place.entry },
      size: place.entry === undefined ? Number(stats.size) : size,
    };
  } catch (error) {
    if (real) return locate({ path: '', place: { ...place, ...real }, size }, guard);
    const problem = fileError(error, 'read');
    throw problem.code === 'NOT_FOUND'
      ? new MeshkindError('NOT_FOUND', `it has no file ${place.file}; mount the folder at the same path there`)
      : problem;
  }
}

export async function answerItem(queued: QueuedItem, task: QueuedTask): Promise<QueuedAnswer[]> {
  const guard = guardFor(task.roots);
  let seen: SeenFile | undefined;
  try {
    const { path, part, transform } = queued;
    const item = { path, part, transform, ...locate(queued, guard) };
    const source = { ...(await openSource(item, guard)), name: sourceName(queued) };
    seen = { stamp: item.place.stamp, content: await hashOf(source.chunks()) };
    return [{ seen, entry: await describeAfresh(item, source, task.recipe, task) }];
  } catch (error) {
    if (!(error instanceof MeshkindError)) throw error;
    return [{ seen, error: skipped('', error).error }];
  }
}
