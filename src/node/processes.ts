import { fork } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { totalmem } from 'node:os';
import { sum } from '../base/arrays.js';
import { isSkipped, MeshkindError, type Skipped } from '../base/errors.js';
import { skipped } from './inputs.js';
import type { TaskItem } from './mesh-task.js';
import type { BatchResult, Task } from './process-entry.js';
import { type Worker, WorkerPool } from './worker-pool.js';

export interface MeshRun {
  jobs: number;
  signal?: AbortSignal;
  /** In seconds, for each file. */
  timeLimit?: number;
  /** Called with the number of files that have just been finished. */
  onFinished(count: number): void;
  onCacheProblem?(problem: string): void;
}

/** A batch is large enough to hide the cost of a message, and small enough that cores finish together. */
const BATCH_ITEMS = 16;
const BATCH_BYTES = 1 << 23;
const BATCHES_A_JOB = 4;
/** How far the workers may run ahead of a slow file or a slow consumer. */
const LOOKAHEAD_A_JOB = 32;
/** Peak memory over file size for the densest format, binary PLY. */
const MEMORY_A_BYTE = 10;
const WORKER_MEMORY = 1 << 27;
/** A time limit some fifty times what reading takes. */
const BASE_SECONDS = 60;
const BYTES_A_SECOND = 1 << 20;

/** Packed formats and those that a large library reads cost this many times what their size says. */
const COSTLY = /\.(gz|3mf|step|stp|iges|igs|fbx|dae)$/i;
const COSTLY_FACTOR = 10;

function workSize({ path, size, place, original }: TaskItem): number {
  return (
    (COSTLY.test(place?.entry ?? place?.file ?? path) ? COSTLY_FACTOR * size : size) +
    (original ? workSize(original) : 0)
  );
}

function startProcess(): Worker {
  const child = fork(new URL('./process-entry.js', import.meta.url), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return {
    events: child,
    send: (message) => child.send(message as object),
    hold: (held) => {
      for (const handle of [child, child.channel]) handle?.[held ? 'ref' : 'unref']();
    },
    stop: () => child.kill('SIGKILL'),
  };
}

const pool = new WorkerPool(startProcess, Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2);

/** Starts a worker now, so that it is ready when other work is done. */
export function warmUp(): void {
  pool.warm(1);
}

function* batchesOf(
  items: (TaskItem | Skipped)[],
  { jobs, batchFactor = 1 }: Runner<unknown>,
): Generator<TaskItem[] | Skipped> {
  let batch: TaskItem[] = [];
  let bytes = 0;
  for (const [index, item] of items.entries()) {
    const limit = Math.min(batchFactor * BATCH_ITEMS, (items.length - index) / (BATCHES_A_JOB * jobs()));
    if (
      batch.length > 0 &&
      (isSkipped(item) || batch.length >= limit || bytes + workSize(item) > batchFactor * BATCH_BYTES)
    ) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (isSkipped(item)) {
      yield { path: item.path, error: item.error };
    } else {
      batch.push(item);
      bytes += workSize(item);
    }
  }
  if (batch.length > 0) yield batch;
}

/** Does `task` in a child process, and gives each item's results. */
export async function runBatch<Result>(
  items: TaskItem[],
  task: Task,
  run: Omit<MeshRun, 'onFinished'>,
): Promise<(Result | Skipped)[][]> {
  const sizes = items.map(workSize);
  const limits = {
    memory: WORKER_MEMORY + MEMORY_A_BYTE * Math.max(...sizes),
    seconds: run.timeLimit ?? BASE_SECONDS + sum(sizes) / BYTES_A_SECOND,
  };
  try {
    const { results, cacheProblem } = await pool.run<BatchResult<Result>>(
      { ...task, items },
      { jobs: run.jobs, signal: run.signal, ...limits },
    );
    if (cacheProblem) run.onCacheProblem?.(cacheProblem);
    return results;
  } catch (error) {
    if (!(error instanceof MeshkindError)) throw error;
    if (items.length === 1)
      return [
        [
          skipped(
            items[0].path,
            new MeshkindError(error.code, `${error.message}; simplify the mesh or export it again`),
          ),
        ],
      ];
    // Any of the files may have killed the worker, so each gets a try of its own.
    return (await Promise.all(items.map((item) => runBatch<Result>([item], task, run)))).flat();
  }
}

/** Where batches are worked on. `jobs` may change along the way. */
export interface Runner<Result> {
  jobs(): number;
  /** Makes batches this many times as large, where a message costs more. */
  batchFactor?: number;
  run(batch: TaskItem[], signal: AbortSignal): Promise<(Result | Skipped)[][]>;
}

/** Keeps `runner` busy with a bounded number of batches, and yields each item's results in order. */
export async function* runInBatches<Result>(
  items: (TaskItem | Skipped)[],
  runner: Runner<Result>,
  run: MeshRun,
): AsyncGenerator<(Result | Skipped)[]> {
  const stopped = new AbortController();
  const signal = AbortSignal.any([stopped.signal, ...(run.signal ? [run.signal] : [])]);
  setMaxListeners(0, signal);
  const started: Promise<(Result | Skipped)[][]>[] = [];
  const start = async (batch: TaskItem[] | Skipped) => {
    const results = isSkipped(batch) ? [[batch]] : await runner.run(batch, signal);
    run.onFinished(results.length);
    return results;
  };
  try {
    for (const batch of batchesOf(items, runner)) {
      const results = start(batch);
      // A failure is thrown when its turn comes; until then it must not count as unhandled.
      results.catch(() => {});
      started.push(results);
      while (started.length > LOOKAHEAD_A_JOB * runner.jobs()) yield* await (started.shift() ?? []);
    }
    for (let results = started.shift(); results; results = started.shift()) yield* await results;
  } finally {
    stopped.abort();
  }
}

/** Does `task` for each item in child processes, and yields each item's results in order. */
export function runOnMeshes<Result>(items: (TaskItem | Skipped)[], task: Task, run: MeshRun) {
  const inProcess = (batch: TaskItem[], signal: AbortSignal) => runBatch<Result>(batch, task, { ...run, signal });
  return runInBatches(items, { jobs: () => run.jobs, run: inProcess }, run);
}
