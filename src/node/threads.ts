import { Worker as Thread } from 'node:worker_threads';
import type { Executor } from '../base/executor.js';
import { type Worker, WorkerPool } from './worker-pool.js';

export function startThread(entry: URL): Worker {
  const thread = new Thread(entry, { execArgv: [] });
  return {
    events: thread,
    send: (message) => thread.postMessage(message),
    hold: (held) => (held ? thread.ref() : thread.unref()),
    stop: () => void thread.terminate(),
  };
}

const pool = new WorkerPool(() => startThread(new URL('./thread-entry.js', import.meta.url)));

/** Runs the jobs listed in thread-entry.ts on up to `jobs` threads, over shared memory. */
export function threadExecutor(jobs: number, signal?: AbortSignal): Executor {
  return {
    async map(job, inputs) {
      signal?.throwIfAborted();
      if (inputs.length === 1) return [await job(inputs[0])];
      return Promise.all(
        inputs.map((input) => pool.run<Awaited<ReturnType<typeof job>>>({ job: job.name, input }, { jobs, signal })),
      );
    },
    allocate: (bytes) => new SharedArrayBuffer(bytes),
  };
}
