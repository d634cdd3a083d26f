// Hands work to other threads and processes.
import { processFiles } from '../api/run.js';
import { isSkipped, MeshkindError, type Skipped } from '../base/errors.js';
import type { TaskItem } from '../node/mesh-task.js';
import type { Task } from '../node/process-entry.js';
import { startThread } from '../node/threads.js';
import { WorkerPool } from '../node/worker-pool.js';
import type { JOBS, JobOptions } from './jobs.js';
import type { Count } from './wire.js';

type Jobs = typeof JOBS;

/** More than the kinds of job that run at once, so that a long one never delays the suggestions. */
const THREADS = 8;
const pool = new WorkerPool(() => startThread(new URL('./job-entry.js', import.meta.url)));

/** How far a job has come. */
export class Counter {
  readonly counts = new Int32Array(new SharedArrayBuffer(8));

  toJSON(): Count {
    return { done: this.counts[0], total: this.counts[1] };
  }
}

export function inBackground<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  options: JobOptions,
  counter?: Counter,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  return pool.run({ job, input, options, counts: counter?.counts }, { jobs: THREADS });
}

export function orThrow<Result extends object>(result: Result | Skipped): Result {
  if (isSkipped(result)) throw new MeshkindError(result.error.code, result.error.message);
  return result;
}

/** Does `task` for one mesh in a child process, and throws if it cannot be read. */
export async function onMesh<Result extends object>(item: TaskItem, task: Task, options: JobOptions): Promise<Result> {
  // The item says which part it is, if it is one.
  for await (const [result] of processFiles<Result>([item], task, { ...options, parts: false })) return orThrow(result);
  throw new MeshkindError('WORKER_FAILED', 'a worker gave no result');
}
