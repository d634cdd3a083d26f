// Hands files to child processes in batches, and gives their results in order.
import { sum } from '../../base/arrays.js';
import { isSkipped, MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { MeshItem } from '../inputs/items.js';
import { workersOf } from './call.js';
import type { ItemOf, MeshTask, PROCESS_TASKS, ResultsOf, TaskKind } from './mesh-tasks.js';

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
export const BASE_SECONDS = 60;
const BYTES_A_SECOND = 1 << 20;

/** Packed formats and those that a large library reads cost this many times what their size says. */
const COSTLY = /\.(gz|3mf|step|stp|iges|igs|fbx|dae)$/i;
const COSTLY_FACTOR = 10;

function workSize(item: MeshItem): number {
  const { path, size, place } = item;
  const own = COSTLY.test(place?.entry ?? place?.file ?? path) ? COSTLY_FACTOR * size : size;
  return 'original' in item ? own + workSize(item.original as MeshItem) : own;
}

const processes = workersOf<typeof PROCESS_TASKS>(new URL('./process-entry.js', import.meta.url), 'process');

export const warmUp = processes.warm;

function* batchesOf<Kind extends TaskKind>(
  items: (ItemOf<Kind> | Skipped)[],
  { jobs, batchFactor = 1 }: BatchRunner<Kind>,
): Generator<ItemOf<Kind>[] | Skipped> {
  let batch: ItemOf<Kind>[] = [];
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
export async function runBatch<Kind extends TaskKind>(
  items: ItemOf<Kind>[],
  task: MeshTask<Kind>,
  run: Omit<MeshRun, 'onFinished'>,
): Promise<ResultsOf<Kind>[]> {
  const sizes = items.map(workSize);
  const limits = {
    memory: WORKER_MEMORY + MEMORY_A_BYTE * Math.max(...sizes),
    seconds: run.timeLimit ?? BASE_SECONDS + Math.round(sum(sizes) / BYTES_A_SECOND),
  };
  try {
    const { results, cacheProblem } = await processes.call(
      'batch',
      { task, items },
      { jobs: run.jobs, signal: run.signal, ...limits },
    );
    if (cacheProblem) run.onCacheProblem?.(cacheProblem);
    return results as ResultsOf<Kind>[];
  } catch (error) {
    if (!(error instanceof MeshkindError)) throw error;
    // Any of the files may have killed the worker, so each gets a try of its own.
    if (items.length > 1) return (await Promise.all(items.map((item) => runBatch([item], task, run)))).flat();
    const advised = new MeshkindError(error.code, `${error.message}; simplify the mesh or export it again`);
    return [[skipped(items[0].path, advised)]];
  }
}

/** Where batches are worked on. `jobs` may change along the way. */
export interface BatchRunner<Kind extends TaskKind> {
  jobs(): number;
  /** Makes batches this many times as large, where a message costs more. */
  batchFactor?: number;
  run(batch: ItemOf<Kind>[], signal: AbortSignal): Promise<ResultsOf<Kind>[]>;
}

/** Keeps `runner` busy with a bounded number of batches, and yields each item's results in order. */
export async function* runInBatches<Kind extends TaskKind>(
  items: (ItemOf<Kind> | Skipped)[],
  runner: BatchRunner<Kind>,
  run: MeshRun,
): AsyncGenerator<ResultsOf<Kind>> {
  const stopped = new AbortController();
  const signal = AbortSignal.any([stopped.signal, ...(run.signal ? [run.signal] : [])]);
  const started: Promise<ResultsOf<Kind>[]>[] = [];
  const start = async (batch: ItemOf<Kind>[] | Skipped) => {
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
export function runOnMeshes<Kind extends TaskKind>(
  items: (ItemOf<Kind> | Skipped)[],
  task: MeshTask<Kind>,
  run: MeshRun,
) {
  const inProcess = (batch: ItemOf<Kind>[], signal: AbortSignal) => runBatch(batch, task, { ...run, signal });
  return runInBatches<Kind>(items, { jobs: () => run.jobs, run: inProcess }, run);
}
