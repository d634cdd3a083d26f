// Has workers describe files, and gives the results that the local pool would.
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { MeshItem } from '../inputs/items.js';
import { type MeshRun, runBatch, runInBatches } from '../workers/batches.js';
import type { MeshTask } from '../workers/mesh-tasks.js';
import { type Descriptions, descriptionsIn } from '../workers/tasks/describe.js';
import { RedisServer } from './connection.js';
import { Dispatcher } from './dispatcher.js';
import type { QueueOptions } from './options.js';
import { decodeAnswers, MAX_STALLS } from './protocol.js';
import { type FileItem, isOfOwnFile, type QueuedAnswer, toQueuedItem } from './queued-task.js';
import { type RecordedFile, RunRecord } from './record.js';

export type QueueRun = MeshRun & QueueOptions;

interface PendingFile {
  item: FileItem;
  /** Its description, or else the first problem that a worker had with it. */
  outcome?: RecordedFile | Pick<Skipped, 'error'>;
}

/** Bounds how far ahead a run works, and so its memory. It is still enough to feed ten times as many cores. */
const MAX_JOBS = 128;
/** A job passes through three more processes than a local batch does. */
const BATCH_FACTOR = 4;
/** A reader that crashes or hangs may do so for lack of memory or time on that machine only. */
const MAX_CRASHES = 2;
const FATAL = `${2 * (MAX_STALLS + 1)} workers died while they had it, perhaps for lack of memory; simplify the mesh or export it again`;

/** As `runOnMeshes`, but on the workers of a queue. */
export async function* describeOnQueue(
  items: (MeshItem | Skipped)[],
  task: MeshTask<'describe'>,
  run: QueueRun,
): AsyncGenerator<Descriptions> {
  const server = new RedisServer(run.queue);
  const dispatcher = new Dispatcher(server, await server.connect(run.signal), run);
  const record = new RunRecord(task, run.onCacheProblem);
  const settings = { ...task, cache: undefined };

  /** Notes a worker's answer, and says whether it is final. */
  async function accept(file: PendingFile, answer: QueuedAnswer, worker: string, tries: number): Promise<boolean> {
    const blame = ({ code, message }: Skipped['error']) => {
      file.outcome ??= { error: { code, message: `on the worker ${worker}, ${message}` } };
      return false;
    };
    if (!(await isOfOwnFile(file.item, answer)))
      return blame({
        code: 'UNREADABLE',
        message: 'it differs from the file here; share one folder, or copy it again',
      });
    if ('entry' in answer) {
      file.outcome = { content: answer.seen.content, entry: answer.entry };
      await record.keep(file.item, file.outcome);
      return true;
    }
    const isAboutAccess = ['NOT_FOUND', 'UNREADABLE'].includes(answer.error.code);
    if (isAboutAccess && !answer.seen) return blame(answer.error);
    file.outcome = answer;
    return !isAboutAccess && (answer.error.code !== 'WORKER_FAILED' || tries >= MAX_CRASHES);
  }

  /** Gives each file an outcome, trying other workers for what one could not do. */
  async function ask(files: PendingFile[], tried: string[] = [], isAlone = false): Promise<unknown> {
    const { workers } = dispatcher;
    if (files.length === 0 || (workers.size > 0 && [...workers.keys()].every((id) => tried.includes(id)))) return;
    const batch = { settings, timeLimit: run.timeLimit, tried, items: files.map(({ item }) => toQueuedItem(item)) };
    const { returnvalue: result, stalledCounter, failedReason } = await dispatcher.send(batch, isAlone);
    if (!result) {
      if (!failedReason) return ask(files, tried, isAlone);
      // Any of the files may be the cause, or one in another job of the same workers.
      if (!isAlone) return Promise.all(files.map((file) => ask([file], tried, true)));
      const message = stalledCounter > MAX_STALLS ? FATAL : `a worker failed (${failedReason})`;
      files[0].outcome = { error: { code: 'WORKER_FAILED', message } };
      return;
    }
    const answers = decodeAnswers(result.answers);
    const unsettled = [];
    for (const [index, file] of files.entries())
      if (!(await accept(file, answers[index], result.worker.name, tried.length + 1))) unsettled.push(file);
    record.flush();
    return ask(unsettled, [...tried, result.worker.id], isAlone);
  }

  function resultsOf({ item, outcome }: PendingFile, cached: boolean): Descriptions {
    try {
      if (outcome && 'error' in outcome) return [{ path: item.path, error: outcome.error }];
      return descriptionsIn(item, task, { ...(outcome as RecordedFile), cached });
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      return [skipped(item.path, error)];
    }
  }

  async function describe(batch: MeshItem[], signal: AbortSignal): Promise<Descriptions[]> {
    const onDisk = batch.filter((item): item is FileItem => item.place !== undefined);
    const known = await record.recall(onDisk);
    const files = onDisk.map((item, index) => ({ item, outcome: known[index] }));
    // Bytes and arrays are on no shared path, and would not leave the queue small.
    const inMemory = batch.filter(({ place }) => !place);
    const [local] = await Promise.all([
      inMemory.length > 0 ? runBatch(inMemory, task, { ...run, signal }) : [],
      ask(files.filter(({ outcome }) => !outcome)),
    ]);
    const remote = files.map((file, index) => resultsOf(file, known[index] !== undefined));
    return batch.map(({ place }) => (place ? remote : local).shift() as Descriptions);
  }

  try {
    const jobs = () => Math.min(MAX_JOBS, dispatcher.jobs || run.jobs);
    yield* runInBatches<'describe'>(items, { jobs, batchFactor: BATCH_FACTOR, run: describe }, run);
  } finally {
    dispatcher.close();
    record.close();
  }
}
