import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';
import { ReplyError } from 'ioredis';
import { supportsRecipe } from '../../descriptors/descriptors.js';
import { runBatch } from '../workers/batches.js';
import { Server } from './connection.js';
import { encodeReply, type JobData, ownVersions, PREFIX, type QueuedBatch, repliesKey } from './protocol.js';
import { resolveRoots } from './roots.js';
import { announce, BEAT_MILLISECONDS, callRoll, strikeOff } from './roster.js';

export interface WorkerOptions {
  queue: string;
  /** It reads nothing outside these folders. */
  roots: string[];
  jobs: number;
  /** Stops the worker at once. Coordinators give what it had to others. */
  signal: AbortSignal;
  onNote(message: string): void;
}

/** One batch is on its way in or out while another is described. */
const BATCHES_A_JOB = 2;
/** Replies that nobody collects, as after a coordinator's death, last this long. */
const REPLY_SECONDS = 30;
/** How long a worker that is told to stop tries to say so. */
const FAREWELL_MILLISECONDS = 2000;

/** A job chooses neither the kind of task, nor a cache, nor the roots. */
async function replyFor(job: string, batch: QueuedBatch, { roots, jobs, signal }: WorkerOptions): Promise<Uint8Array> {
  const { recipe, parts, timeLimit, items } = batch;
  try {
    if (!supportsRecipe(recipe)) throw new Error('it lacks this descriptor');
    const results = await runBatch(items, { kind: 'queued', recipe, parts, roots }, { jobs, signal, timeLimit });
    return encodeReply({ job, answers: results.flat() });
  } catch (cause) {
    signal.throwIfAborted();
    // A job that got no reply would be sent again without end.
    const error = { code: 'WORKER_FAILED', message: `a worker failed (${(cause as Error).message})` } as const;
    return encodeReply({ job, answers: items.map(() => ({ error })) });
  }
}

/** Describes meshes for coordinators until `signal` stops it. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  const { jobs, signal, onNote } = options;
  const server = new Server(options.queue);
  const roots = resolveRoots(options.roots);
  const member = { id: randomUUID(), name: `${hostname()}:${process.pid}`, jobs, versions: ownVersions() };
  setMaxListeners(0, signal);
  const redis = await server.connect(signal);

  const work = async ({ id = '', data: { run, batch } }: Job<JobData>) => {
    const reply = await replyFor(id, batch, { ...options, roots });
    const key = repliesKey(run);
    await redis
      .multi()
      .rpush(key, Buffer.from(reply.buffer, reply.byteOffset, reply.length))
      .expire(key, REPLY_SECONDS)
      .exec();
  };
  const worker = new Worker(member.id, work, {
    connection: redis,
    prefix: PREFIX,
    concurrency: BATCHES_A_JOB * jobs,
    runRetryDelay: BEAT_MILLISECONDS,
  });
  // Other errors are of lost connections, which mend, and of lost jobs, which a coordinator sends again.
  let lastRefusal = '';
  const noteRefusal = (error: Error) => {
    const { message } = server.failure(error);
    if (!(error instanceof ReplyError) || message === lastRefusal) return;
    lastRefusal = message;
    onNote(message);
  };
  worker.on('error', noteRefusal);

  // While Redis is away, beats would only pile up.
  const beat = () => redis.status === 'ready' && announce(redis, member).catch(noteRefusal);
  const beating = setInterval(beat, BEAT_MILLISECONDS);
  const noteLoss = () => onNote(`Lost the queue at ${server.address}; trying again.`);
  redis.once('reconnecting', noteLoss).on('ready', () => {
    onNote(`The queue at ${server.address} is back.`);
    redis.once('reconnecting', noteLoss);
    beat();
  });

  const stopped = once(signal, 'abort');
  try {
    await Promise.race([stopped, Promise.all([callRoll(redis), announce(redis, member)])]);
    onNote(
      `Worker ${member.name} is ready for ${server.address}, with --jobs ${jobs}. It reads under ${roots.join(', ')}.`,
    );
    await stopped;
  } catch (error) {
    throw server.failure(error);
  } finally {
    clearInterval(beating);
    const farewell = worker.close(true).then(() => strikeOff(redis, member.id));
    await Promise.race([farewell.catch(() => {}), sleep(FAREWELL_MILLISECONDS, undefined, { ref: false })]);
    redis.disconnect();
  }
}
