import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { checkChoice, checkInteger, checkNumber, isSkipped, type Skipped } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import type { Description, Recipe } from '../descriptors/descriptors.js';

import type { Device, NetworkRuntime } from '../learn/network/runtime.js';
import { UNIT_NAMES } from '../mesh/units.js';

import type { Host } from '../methods/method.js';
import type { CacheOptions } from '../node/cache.js';
import { checkpointFile } from '../node/checkpoint-file.js';
import type { Listing } from '../node/dataset.js';
import { expandInputs, type MeshInput, type MeshItem } from '../node/inputs.js';
import type { ReadOptions, TaskItem } from '../node/mesh-task.js';
import type { DescribeTask, Task } from '../node/process-entry.js';
import { type MeshRun, runOnMeshes } from '../node/processes.js';
import type { QueueRun } from '../node/queue/coordinator.js';
import { Spool } from '../node/spool.js';
import { threadExecutor } from '../node/threads.js';

/** What every call takes. */
export interface RunOptions extends ReadOptions {
  /** The seconds after which a file is given up. Default: 60, and more for a large file. */
  timeLimit?: number;
  /** How many cores to use. Default: all. */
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

export interface Described extends Description {
  path: string;
  /** The same for two meshes only if their files have the same bytes. */
  hash: string;
  /** Whether it came from the cache. */
  cached: boolean;
}

const MAX_SECONDS = 1_000_000;
const MAX_JOBS = 256;
const DEFAULT_CACHE_MEGABYTES = 2048;

export function cacheOptions({
  cache,
  cacheMegabytes = DEFAULT_CACHE_MEGABYTES,
}: RunOptions): CacheOptions | undefined {
  checkInteger('the cache size in megabytes', cacheMegabytes, 1);
  if (!cache) return undefined;
  const folder = cache === true ? process.env.MESHKIND_CACHE || envPaths('meshkind', { suffix: '' }).cache : cache;
  return { folder: resolve(folder), maxBytes: cacheMegabytes * 2 ** 20 };
}

export function jobsOf({ jobs = Math.min(availableParallelism(), MAX_JOBS) }: RunOptions): number {
  checkInteger('jobs', jobs, 1, MAX_JOBS);
  return jobs;
}

export function hostFor(options: RunOptions): Host {
  const { signal, onProgress, onWarning } = options;
  const jobs = jobsOf(options);
  const runtimes: Partial<Record<Device, Promise<NetworkRuntime>>> = {};
  const openRuntime = (device: Device) => {
    runtimes[device] ??= import('../node/onnx-runtime.js').then((module) => module.openRuntime(device, jobs));
    return runtimes[device];
  };
  return { ...threadExecutor(jobs, signal), openRuntime, signal, onProgress, onWarning };
}

async function* onQueue<Result>(items: (TaskItem | Skipped)[], task: DescribeTask, run: QueueRun) {
  const { describeOnQueue } = await import('../node/queue/coordinator.js');
  yield* describeOnQueue(items, task, run) as AsyncGenerator<(Result | Skipped)[]>;
}

/** Does `task` for each file, in order, and yields a result for each of its meshes. */
export function processFiles<Result>(items: (TaskItem | Skipped)[], task: Task, options: RunOptions) {
  const { signal, onProgress, onWarning, parts, units, timeLimit, queue, queueWait } = options;
  checkChoice('units', units, UNIT_NAMES);
  checkNumber('the time limit', timeLimit, 0.001, MAX_SECONDS);
  checkNumber('the wait for the queue', queueWait, 1, MAX_SECONDS);
  let done = 0;
  let warned = false;
  const onFinished = (count: number) => {
    done += count;
    onProgress?.({ stage: 'reading', done, total: items.length });
  };
  const onCacheProblem = (problem: string) => {
    if (!warned)
      onWarning?.(
        `the cache in ${cacheOptions(options)?.folder} cannot be used, so later runs will not be faster: ${problem}`,
      );
    warned = true;
  };
  signal?.throwIfAborted();
  onFinished(0);
  const run: MeshRun = { jobs: jobsOf(options), signal, timeLimit, onFinished, onCacheProblem };
  return queue !== undefined && task.kind === 'describe'
    ? onQueue<Result>(items, { ...task, parts, units }, { ...run, queue, queueWait, onWarning })
    : runOnMeshes<Result>(items, { ...task, parts, units }, run);
}

/** Does `task` for each mesh among the inputs, in order. */
export async function* processMeshes<Result>(
  inputs: MeshInput | MeshInput[],
  task: Task,
  options: RunOptions,
): AsyncGenerator<Result | Skipped> {
  for await (const results of processFiles<Result>(await expandInputs(inputs), task, options)) yield* results;
}

export function describeTask(recipe: Recipe, options: RunOptions): Task {
  return { kind: 'describe', recipe, cache: cacheOptions(options) };
}

export async function collect<T>(results: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const result of results) all.push(result);
  return all;
}

/** Describes items, and sets apart the meshes that cannot be read. Each mesh comes with an item that names it alone. */
export async function describeItems<Item extends MeshItem | Skipped>(
  items: Item[],
  recipe: Recipe,
  options: RunOptions,
) {
  const meshes: (Described & { item: Item & MeshItem })[] = [];
  const skipped: Skipped[] = [];
  const spool = new Spool();
  let index = 0;
  for await (const results of processFiles<Described>(items, describeTask(recipe, options), options)) {
    const item = items[index++] as Item & MeshItem;
    for (const [place, result] of results.entries()) {
      if (isSkipped(result)) skipped.push(result);
      else if (!options.parts) meshes.push(spool.keep({ ...result, item }));
      else meshes.push(spool.keep({ ...result, item: { ...item, path: result.path, part: item.part ?? place + 1 } }));
    }
  }
  return { meshes, skipped };
}

export async function describeExamples({ items, strays }: Listing, recipe: Recipe, options: RunOptions) {
  const described = await describeItems(items, recipe, options);
  const skipped = [...strays, ...described.skipped];
  for (const entry of skipped) options.onSkipped?.(entry);
  return {
    examples: described.meshes.map((mesh) => Object.assign(mesh, { label: mesh.item.label, split: mesh.item.split })),
    skipped,
  };
}

/** Reports `work` as the fitting stage, and gives it a checkpoint file until it is done. */
export async function fitting<T>(
  host: Host,
  checkpointPath: string | undefined,
  work: (host: Host) => Promise<T>,
): Promise<T> {
  const checkpoint = checkpointPath === undefined ? undefined : checkpointFile(checkpointPath, host.onWarning);
  host.onProgress?.({ stage: 'fitting', done: 0, total: 1 });
  const result = await work({ ...host, checkpoint });
  await checkpoint?.clear();
  host.onProgress?.({ stage: 'fitting', done: 1, total: 1 });
  return result;
}
