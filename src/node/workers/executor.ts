import { nextTurn } from '../../base/async.js';
import { type Executor, inlineExecutor } from '../../base/executor.js';
import { workersOf } from './call.js';
import type { COMPUTE_TASKS } from './compute-tasks.js';

type ComputeTasks = typeof COMPUTE_TASKS;

const threads = workersOf<ComputeTasks>(new URL('./thread-entry.js', import.meta.url), 'thread');

/** A function cannot cross to a thread, so its key in the table does. */
async function keyOf(task: unknown): Promise<keyof ComputeTasks> {
  const { COMPUTE_TASKS: table } = await import('./compute-tasks.js');
  const key = (Object.keys(table) as (keyof ComputeTasks)[]).find((name) => table[name] === task);
  if (!key) throw new TypeError('a function that runs on threads must be listed in COMPUTE_TASKS');
  return key;
}

/** Runs tasks on up to `jobs` threads, over shared memory. */
export function threadExecutor(jobs: number, signal?: AbortSignal): Executor {
  return {
    async map(task, inputs) {
      signal?.throwIfAborted();
      if (inputs.length === 1) return [await task(inputs[0])];
      const key = await keyOf(task);
      const outputs = await Promise.all(inputs.map((input) => threads.call(key, input as never, { jobs, signal })));
      return outputs as Awaited<ReturnType<typeof task>>[];
    },
    allocate: (bytes) => new SharedArrayBuffer(bytes),
  };
}

/** Runs tasks on the calling thread, and lets the rest of the program have a turn before each. */
export function ownThreadExecutor(signal?: AbortSignal): Executor {
  return {
    ...inlineExecutor,
    map: (task, inputs) =>
      inlineExecutor.map(async (input) => {
        await nextTurn();
        signal?.throwIfAborted();
        return task(input);
      }, inputs),
  };
}
