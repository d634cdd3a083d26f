import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { checkInteger, type Skipped } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import type { ReadOptions } from '../../formats/meshes.js';
import { usableCores } from '../machine.js';
import type { CacheOptions } from '../store/cache.js';

/** What every call takes. */
export interface RunOptions extends ReadOptions {
  /** The seconds after which a file is given up. Default: 60, and more for a large file. */
  timeLimit?: number;
  /** How many cores to use. Default: all, or as many as a container's quota allows. */
  jobs?: number;
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Told of what does not change the result, such as a cache that cannot be written or a resumed training. */
  onWarning?: (message: string) => void;
  /** Told of each mesh that training or evaluation leaves out, even if the call then fails. */
  onSkipped?: (skipped: Skipped) => void;
  /** Where to keep descriptors between runs: a folder, or `true` for the command line's. Default: nowhere. */
  cache?: boolean | string;
  /** Default: 2048. */
  cacheMegabytes?: number;
  /** A `redis://` or `rediss://` URL. Files are then described by the workers that serve it. */
  queue?: string;
  /** The seconds to wait for a worker, or for a lost Redis, before failing. Default: 120. */
  queueWait?: number;
}

const MAX_JOBS = 256;
const DEFAULT_CACHE_MEGABYTES = 2048;

export function cacheOptions({
  cache,
  cacheMegabytes = DEFAULT_CACHE_MEGABYTES,
}: RunOptions): CacheOptions | undefined {
  checkInteger('the cache size in megabytes', cacheMegabytes, 1);
  if (!cache) return undefined;
  const named = cache === true ? process.env.MESHKIND_CACHE : cache;
  const folder = named || envPaths('meshkind', { suffix: '' }).cache;
  return { folder: resolve(folder), maxBytes: cacheMegabytes * 2 ** 20, isPrivate: !named };
}

let defaultJobs: number | undefined;

export function jobsOf({ jobs }: RunOptions): number {
  checkInteger('jobs', jobs, 1, MAX_JOBS);
  defaultJobs ??= Math.min(usableCores(), MAX_JOBS);
  return jobs ?? defaultJobs;
}
