import { MeshkindError, type Skipped } from '../base/errors.js';
import type { Recipe } from '../descriptors/descriptors.js';
import type { Cache, CacheOptions } from './cache.js';
import { skipped } from './inputs.js';
import { type CacheEntry, describeItem, inspectItem, type ReadOptions, readItem, type TaskItem } from './mesh-task.js';
import type { QueuedItem } from './queue/protocol.js';
import type { QueuedTask } from './queue/queued-task.js';
import type { ViewRequest } from './view-task.js';
import { replyTo } from './worker-pool.js';

export type DescribeTask = ReadOptions & { kind: 'describe'; recipe: Recipe; cache?: CacheOptions };
export type Task =
  | (ReadOptions & ({ kind: 'read' | 'inspect' | 'match' | 'outline' | 'picture' } | ViewRequest))
  | DescribeTask
  | QueuedTask;

export interface BatchResult<Result> {
  /** For each file, a result for each of its meshes. */
  results: (Result | Skipped)[][];
  cacheProblem?: string;
}

const matchItem = async (item: TaskItem, options: ReadOptions) =>
  (await import('./match-task.js')).matchItem(item, options);
const outlineItem = async (item: TaskItem, options: ReadOptions) =>
  (await import('./match-task.js')).outlineItem(item, options);
const pictureItem = async (item: TaskItem, options: ReadOptions) =>
  (await import('./picture-task.js')).pictureItem(item, options);

let openCache: Cache<CacheEntry> | undefined;

async function cacheFor(options: CacheOptions): Promise<Cache<CacheEntry>> {
  if (openCache && JSON.stringify(openCache.options) === JSON.stringify(options)) return openCache;
  openCache = new (await import('./cache.js')).Cache(options);
  return openCache;
}

async function runBatch({ items, ...task }: Task & { items: TaskItem[] }): Promise<BatchResult<object>> {
  const cache = task.kind === 'describe' && task.cache ? await cacheFor(task.cache) : undefined;
  const work = async (item: TaskItem) => {
    if (task.kind === 'queued') return (await import('./queue/queued-task.js')).answerItem(item as QueuedItem, task);
    if (task.kind === 'view') return (await import('./view-task.js')).viewItem(item, task);
    if (task.kind === 'describe') return describeItem(item, task.recipe, task, cache);
    return { read: readItem, inspect: inspectItem, match: matchItem, outline: outlineItem, picture: pictureItem }[
      task.kind
    ](item, task);
  };
  const results = [];
  for (const item of items) {
    try {
      results.push(await work(item));
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      results.push([skipped(item.path, error)]);
    }
  }
  cache?.flush();
  return { results, cacheProblem: cache?.problem };
}

process.on('message', async (batch: Task & { items: TaskItem[] }) => {
  // The callback swallows the error of a parent that has gone; this process then ends by itself.
  process.send?.(await replyTo(() => runBatch(batch)), () => {});
});
