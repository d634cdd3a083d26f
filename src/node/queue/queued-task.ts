// A worker's work on one file, in a child process.
import { statSync } from 'node:fs';
import { MeshkindError, skipped } from '../../base/errors.js';
import type { Recipe } from '../../descriptors/descriptors.js';
import type { ReadOptions } from '../../formats/meshes.js';
import { fileError } from '../file-error.js';
import { locationOf } from '../inputs/find-meshes.js';
import type { FileLocation } from '../inputs/items.js';
import { type Guard, hashOf, openSource, sourceName } from '../inputs/sources.js';
import { describeAfresh } from '../workers/tasks/describe.js';
import type { Answer, QueuedItem, Seen } from './protocol.js';
import { guardFor } from './roots.js';

export type QueuedTask = ReadOptions & { recipe: Recipe; roots: string[] };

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

export async function answerItem(queued: QueuedItem, task: QueuedTask): Promise<Answer[]> {
  const guard = guardFor(task.roots);
  let seen: Seen | undefined;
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
