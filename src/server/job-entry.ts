import { parentPort } from 'node:worker_threads';
import type { Progress } from '../base/progress.js';
import { replyTo } from '../node/worker-pool.js';
import { JOBS, type JobOptions } from './jobs.js';

export interface JobMessage {
  job: keyof typeof JOBS;
  input: never;
  options: JobOptions;
  /** Shared memory, in which the job keeps its `done` and `total`. */
  counts?: Int32Array;
}

parentPort?.on('message', async ({ job, input, options, counts }: JobMessage) => {
  const onProgress = ({ done, total }: Progress) => counts?.set([done, total]);
  parentPort?.postMessage(await replyTo(() => JOBS[job](input, { ...options, onProgress })));
});
