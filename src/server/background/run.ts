// Hands work to other threads and processes.
import { spans } from '../../base/arrays.js';
import { isSkipped, MeshkindError, type Skipped } from '../../base/errors.js';
import type { Placed } from '../../methods/method.js';
import type { Model } from '../../methods/model.js';
import { jobsOf } from '../../node/run/options.js';
import { processFiles } from '../../node/run/process-files.js';
import { workersOf } from '../../node/workers/call.js';
import type { ItemOf, MeshTask, ResultOf, TaskKind } from '../../node/workers/mesh-tasks.js';
import type { Count } from '../wire.js';
import type { BACKGROUND_TASKS, TaskOptions } from './tasks.js';

type Tasks = typeof BACKGROUND_TASKS;

/** More than the kinds of task that run at once, so that a long one never delays the suggestions. */
const THREADS = 8;
/** Fewer meshes are classified sooner than another thread starts. */
const LEAST_SUGGESTED = 1000;
const threads = workersOf<Tasks>(new URL('./background-entry.js', import.meta.url), 'thread');

/** How far a task has come. */
export class Counter {
  readonly counts = new Int32Array(new SharedArrayBuffer(8));

  toJSON(): Count {
    return { done: this.counts[0], total: this.counts[1] };
  }
}

export function inBackground<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0]['input'],
  options: TaskOptions,
  counter?: Counter,
) {
  const call = { input, options, counts: counter?.counts } as Parameters<Tasks[Name]>[0];
  return threads.call(name, call, { jobs: THREADS + jobsOf(options) });
}

/** Each core takes a share of the meshes from start to end, so that their descriptions cross between threads once. */
export async function suggestFor(model: Model, descriptions: Placed[], options: TaskOptions) {
  const share = Math.max(LEAST_SUGGESTED, Math.ceil(descriptions.length / jobsOf(options)));
  const shares = spans(descriptions.length, share).map((span) =>
    inBackground('suggest', { model, descriptions: descriptions.slice(...span) }, options),
  );
  return (await Promise.all(shares)).flat();
}

export function orThrow<Result extends object>(result: Result | Skipped): Result {
  if (isSkipped(result)) throw new MeshkindError(result.error.code, result.error.message);
  return result;
}

/** Does `task` for one mesh in a child process, and throws if it cannot be read. */
export async function onMesh<Kind extends TaskKind>(
  item: ItemOf<Kind>,
  task: MeshTask<Kind>,
  options: TaskOptions,
): Promise<ResultOf<Kind>> {
  // The item says which part it is, if it is one.
  for await (const [result] of processFiles<Kind>([item], task, { ...options, parts: false })) return orThrow(result);
  throw new MeshkindError('WORKER_FAILED', 'a worker gave no result');
}
