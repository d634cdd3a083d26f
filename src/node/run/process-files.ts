// Does a task for many files: in child processes, or on the workers of a queue.
import { checkNumber, type Skipped } from '../../base/errors.js';
import { checkReadOptions, MAX_SECONDS } from '../../formats/check-options.js';
import { expandInputs } from '../inputs/expand.js';
import type { MeshInput, MeshItem } from '../inputs/items.js';
import type { QueueRun } from '../queue/coordinator.js';
import { type MeshRun, runOnMeshes } from '../workers/batches.js';
import type { ItemOf, MeshTask, ResultOf, ResultsOf, TaskKind } from '../workers/mesh-tasks.js';
import { cacheOptions, jobsOf, type RunOptions } from './options.js';

async function* onQueue(items: (MeshItem | Skipped)[], task: MeshTask<'describe'>, run: QueueRun) {
  yield* (await import('../queue/coordinator.js')).describeOnQueue(items, task, run);
}

/** Does `task` for each file, in order, and yields a result for each of its meshes. */
export function processFiles<Kind extends TaskKind>(
  items: (ItemOf<Kind> | Skipped)[],
  task: MeshTask<Kind>,
  options: RunOptions,
): AsyncGenerator<ResultsOf<Kind>> {
  const { signal, onProgress, onWarning, parts, scene, units, timeLimit, queue, queueWait } = options;
  checkReadOptions(options);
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
  const reading = { ...task, parts, scene, units };
  if (queue === undefined || task.kind !== 'describe') return runOnMeshes<Kind>(items, reading, run);
  const described = onQueue(items, reading as MeshTask<'describe'>, { ...run, queue, queueWait, onWarning });
  return described as AsyncGenerator<ResultsOf<Kind>>;
}

/** Does `task` for each mesh among the inputs, in order. */
export async function* processMeshes<Kind extends 'describe' | 'inspect' | 'read'>(
  inputs: MeshInput | MeshInput[],
  task: MeshTask<Kind>,
  options: RunOptions,
): AsyncGenerator<ResultOf<Kind> | Skipped> {
  for await (const results of processFiles<Kind>(await expandInputs(inputs), task, options)) yield* results;
}
