// Has workers describe files, and gives the results that the local pool would.
import { realpathSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { MeshItem } from '../inputs/items.js';
import { contentAt } from '../inputs/sources.js';
import { type MeshRun, runBatch, runInBatches } from '../workers/batches.js';
import type { MeshTask } from '../workers/mesh-tasks.js';
import { type Descriptions, descriptionsIn } from '../workers/tasks/describe.js';
import { Dispatcher, type Placement, type QueueOptions } from './dispatcher.js';
import type { Answer, QueuedItem } from './protocol.js';
import { type FileItem, hasOwnSiblings, type RecordedFile, RunRecord } from './record.js';

export type QueueRun = MeshRun & QueueOptions;

type Problem = Pick<Skipped, 'error'>;

/** A file on its way to a result. */
interface Errand {
  item: FileItem;
  /** Its description, or else the first problem that a worker had with it. */
  outcome?: RecordedFile | Problem;
}

/** Bounds how far ahead a run works, and so its memory. It is still enough to feed ten times as many cores. */
const MAX_JOBS = 128;
/** A job passes through three more processes than a local batch does. */
const BATCH_FACTOR = 2;
/** A file that was with this many workers when they died is tried alone, and with twice as many it is given up. */
const SUSPICIOUS_DEATHS = 2;
/** A reader that crashes or hangs may do so for lack of memory or time on that machine only. */
const MAX_CRASHES = 2;

function queued({ path, size, part, transform, place }: FileItem): QueuedItem {
  // Not `resolve`, which takes `link/..` for `.`. Windows does that too, and has paths that only `resolve` completes.
  const absolute = (name: string) =>
    sep !== '/' ? resolve(name) : isAbsolute(name) ? name : `${process.cwd()}/${name}`;
  const item = {
    path,
    size,
    part,
    transform,
    place: { ...place, file: absolute(place.file), root: absolute(place.root) },
  };
  try {
    const file = realpathSync.native(place.file);
    return file === item.place.file ? item : { ...item, real: { file, root: realpathSync.native(place.root) } };
  } catch {
    return item;
  }
}

/** Whether a worker read what this machine has. A file with another stamp may be a true copy. */
async function isOfOwnFile(item: FileItem, answer: Answer): Promise<boolean> {
  const { seen } = answer;
  if (seen && seen.stamp !== item.place.stamp && seen.content !== (await contentAt(item.place).catch(() => '')))
    return false;
  return 'error' in answer || hasOwnSiblings(item, answer.entry);
}

class Coordinator {
  private latest: Promise<Errand[]> = Promise.resolve([]);

  constructor(
    private readonly task: MeshTask<'describe'>,
    private readonly run: QueueRun,
    private readonly dispatcher: Dispatcher,
    private readonly record: RunRecord,
  ) {}

  async describe(items: MeshItem[], signal: AbortSignal): Promise<Descriptions[]> {
    // Results are given in order, so a batch must not overtake a larger one on its way to the workers.
    this.latest = this.latest.then(() => this.recall(items));
    const errands = await this.latest;
    const known = errands.map(({ outcome }) => outcome !== undefined);
    // Bytes and arrays are on no shared path, and would not leave the queue small.
    const inMemory = items.filter(({ place }) => !place);
    const [local] = await Promise.all([
      inMemory.length > 0 ? runBatch(inMemory, this.task, { ...this.run, signal }) : [],
      this.ask(errands.filter(({ outcome }) => !outcome)),
    ]);
    const remote = errands.map((errand, index) => this.resultsOf(errand, known[index]));
    return items.map(({ place }) => (place ? remote : local).shift() as Descriptions);
  }

  private async recall(items: MeshItem[]): Promise<Errand[]> {
    const errands: Errand[] = [];
    for (const item of items.filter((each): each is FileItem => each.place !== undefined))
      errands.push({ item, outcome: await this.record.recall(item) });
    if (errands.some(({ outcome }) => outcome)) this.record.flush();
    return errands;
  }

  private resultsOf({ item, outcome }: Errand, cached: boolean): Descriptions {
    try {
      if (outcome && 'error' in outcome) return [{ path: item.path, error: outcome.error }];
      return descriptionsIn(item, this.task, { ...(outcome as RecordedFile), cached });
    } catch (error) {
      if (!(error instanceof MeshkindError)) throw error;
      return [skipped(item.path, error)];
    }
  }

  /** Gives each errand an outcome, trying other workers for what one could not do. */
  private async ask(errands: Errand[], avoid: Placement['avoid'] = [], deaths = 0): Promise<void> {
    if (errands.length === 0) return;
    const { recipe, parts } = this.task;
    const batch = { recipe, parts, timeLimit: this.run.timeLimit, items: errands.map(({ item }) => queued(item)) };
    const { worker, answers } = await this.dispatcher.send(batch, { avoid, alone: deaths >= SUSPICIOUS_DEATHS });
    if (!worker) return;
    if (!answers) return this.askAfterDeath(errands, avoid, deaths + 1);
    const unsettled = [];
    for (const [index, errand] of errands.entries())
      if (!(await this.accept(errand, answers[index], worker.name, avoid.length + 1))) unsettled.push(errand);
    this.record.flush();
    return this.ask(unsettled, [...avoid, worker.id], deaths);
  }

  private async askAfterDeath(errands: Errand[], avoid: Placement['avoid'], deaths: number): Promise<void> {
    const message = `${deaths} workers died while they had it, perhaps for lack of memory; simplify the mesh or export it again`;
    if (deaths < SUSPICIOUS_DEATHS) await this.ask(errands, avoid, deaths);
    else if (deaths < 2 * SUSPICIOUS_DEATHS)
      await Promise.all(errands.map((errand) => this.ask([errand], avoid, deaths)));
    else errands[0].outcome = { error: { code: 'WORKER_FAILED', message } };
  }

  /** Notes a worker's answer, and says whether it is final. */
  private async accept(errand: Errand, answer: Answer, worker: string, tries: number): Promise<boolean> {
    const blame = ({ code, message }: Problem['error']) => {
      errand.outcome ??= { error: { code, message: `on the worker ${worker}, ${message}` } };
      return false;
    };
    if (!(await isOfOwnFile(errand.item, answer)))
      return blame({
        code: 'UNREADABLE',
        message: 'it differs from the file here; share one folder, or copy it again',
      });
    if ('entry' in answer) {
      errand.outcome = { content: answer.seen.content, entry: answer.entry };
      await this.record.keep(errand.item, errand.outcome);
      return true;
    }
    const isAboutAccess = ['NOT_FOUND', 'UNREADABLE'].includes(answer.error.code);
    if (isAboutAccess && !answer.seen) return blame(answer.error);
    errand.outcome = answer;
    return !isAboutAccess && (answer.error.code !== 'WORKER_FAILED' || tries >= MAX_CRASHES);
  }
}

/** As `runOnMeshes`, but on the workers of a queue. */
export async function* describeOnQueue(
  items: (MeshItem | Skipped)[],
  task: MeshTask<'describe'>,
  run: QueueRun,
): AsyncGenerator<Descriptions> {
  const dispatcher = await Dispatcher.open(run);
  const record = new RunRecord(task, run.onCacheProblem);
  const coordinator = new Coordinator(task, run, dispatcher, record);
  try {
    const jobs = () => Math.min(MAX_JOBS, dispatcher.crew.jobs || run.jobs);
    yield* runInBatches<'describe'>(
      items,
      { jobs, batchFactor: BATCH_FACTOR, run: (batch, signal) => coordinator.describe(batch, signal) },
      run,
    );
  } finally {
    dispatcher.close();
    record.close();
  }
}
