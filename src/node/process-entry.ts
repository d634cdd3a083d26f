import { MeshkindError, type Skipped } from '../base/errors.js';
import type { Description, Recipe } from '../descriptors/descriptors.js';
import type { Cache, CacheOptions } from './cache.js';
import { skipped } from './inputs.js';
import { describeItem, inspectItem, type TaskItem } from './mesh-task.js';
import { replyTo } from './worker-pool.js';

/** Without a recipe, meshes are inspected instead of described. */
export interface Task {
  recipe?: Recipe;
  cache?: CacheOptions;
}

export interface BatchResult<Result> {
  results: (Result | Skipped)[];
  cacheProblem?: string;
}

let openCache: Cache<Description> | undefined;

async function cacheFor(options: CacheOptions): Promise<Cache<Description>> {
  if (openCache && JSON.stringify(openCache.options) === JSON.stringify(options)) return openCache;
  openCache = new (await import('./cache.js')).Cache(options);
  return openCache;
}

async function runBatch({
  recipe,
  cache: cacheOptions,
  items,
}: Task & { items: TaskItem[] }): Promise<BatchResult<object>> {
  const cache = cacheOptions && (await cacheFor(cacheOptions));
  const results = [];
  for (const item of items) {
    try {
      results.push({ path: item.path, ...(await (recipe ? describeItem(item, recipe, cache) : inspectItem(item))) });
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      results.push(skipped(item.path, error));
    }
  }
  cache?.flush();
  return { results, cacheProblem: cache?.problem };
}

process.on('message', async (batch: Task & { items: TaskItem[] }) => {
  // The callback swallows the error of a parent that has gone; this process then ends by itself.
  process.send?.(await replyTo(() => runBatch(batch)), () => {});
});
