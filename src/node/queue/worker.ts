import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, WaitingError, Worker } from 'bullmq';
import { type Redis, ReplyError } from 'ioredis';
import { supportsRecipe } from '../../descriptors/descriptors.js';
import { runBatch } from '../workers/batches.js';
import { ANSWER_MILLISECONDS, RedisServer } from './connection.js';
import { ANNOUNCE_MILLISECONDS, announce, listWorkers, withdraw } from './presence.js';
import {
  BULLMQ_OPTIONS,
  encodeAnswers,
  type JobResult,
  MAX_STALLS,
  QUEUE_NAME,
  type QueuedBatch,
  RESULT_SECONDS,
  refusalOf,
  VERSIONS,
  type WorkerInfo,
} from './protocol.js';
import { resolveRoots } from './roots.js';

export interface WorkerOptions {
  queue: string;
  /** It reads nothing outside these folders. */
  roots: string[];
  jobs: number;
  /** Stops the worker at once. Its jobs go back to the queue. */
  signal: AbortSignal;
  onNote(message: string): void;
}

/** One batch is on its way in or out while another is described. */
const BATCHES_A_JOB = 2;
/** A dead worker's jobs move on when their locks run out. By then coordinators have seen that it is gone. */
const STALL_OPTIONS = { lockDuration: 7000, lockRenewTime: 1000, stalledInterval: 1000, maxStalledCount: MAX_STALLS };
/** A worker that declines a job holds it this long, so that it does not take all the others' turns. */
const DECLINE_MILLISECONDS = 100;
/** How long a worker that is told to stop waits for a Redis that it has lost, to say so. */
const FAREWELL_MILLISECONDS = 2000;

/** A job chooses neither the kind of task, nor a cache, nor the roots. */
async function work(job: Job<QueuedBatch>, { id, name }: WorkerInfo, options: WorkerOptions): Promise<JobResult> {
  const { roots, jobs, signal } = options;
  const { settings, timeLimit, items, tried } = job.data;
  if (tried.includes(id)) return sleep(DECLINE_MILLISECONDS, null);
  if (!supportsRecipe(settings.recipe)) throw new Error('it lacks this descriptor');
  try {
    const answers = await runBatch(items, { ...settings, kind: 'queued', roots }, { jobs, signal, timeLimit });
    return { worker: { id, name }, answers: encodeAnswers(answers.flat()) };
  } catch (error) {
    if (!signal.aborted) throw error;
    await job.moveToWait(job.token);
    throw new WaitingError();
  }
}

/** The last worker of a queue deletes it. A coordinator that still waits sends its jobs again. */
async function leave(redis: Redis, worker: Worker, self: WorkerInfo): Promise<void> {
  await Promise.all([withdraw(redis, self), worker.close()]);
  if ((await listWorkers(redis)).some((other) => !refusalOf(other))) return;
  for await (const keys of redis.scanStream({ match: worker.toKey('*'), count: 10_000 }))
    if (keys.length > 0) await redis.unlink(keys);
}

/** Describes meshes for coordinators until `signal` stops it. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  const { jobs, signal, onNote } = options;
  const server = new RedisServer(options.queue);
  const roots = resolveRoots(options.roots);
  const self = { id: randomUUID(), name: `${hostname()}:${process.pid}`, jobs, versions: VERSIONS };
  setMaxListeners(0, signal);
  const stopped = once(signal, 'abort');
  const redis = await server.connect(signal);
  await Promise.race([stopped, announce(redis, self)]).catch((error) => {
    redis.disconnect();
    throw server.failure(error);
  });
  const worker = new Worker(QUEUE_NAME, (job) => work(job, self, { ...options, roots }), {
    ...BULLMQ_OPTIONS,
    ...STALL_OPTIONS,
    connection: redis,
    concurrency: BATCHES_A_JOB * jobs,
    runRetryDelay: ANNOUNCE_MILLISECONDS,
  });

  let lastRefusal = '';
  const onError = (error: Error) => {
    // Other errors are of lost connections, which mend, and of lost jobs, which a coordinator sends again.
    if (!(error instanceof ReplyError)) return;
    const { message } = server.failure(error);
    if (message !== lastRefusal) onNote(message);
    lastRefusal = message;
    // BullMQ would ask again at once, without end. The next announcement that succeeds resumes it.
    void worker.pause(true);
  };
  // BullMQ drops an old result only when a newer one comes.
  const expire = (job?: Job) =>
    job?.finishedOn && redis.expire(worker.toKey(`${job.id}`), RESULT_SECONDS).catch(() => {});
  worker.on('error', onError).on('completed', expire).on('failed', expire);
  // While Redis is away, announcements would only pile up.
  const renew = () => redis.status === 'ready' && announce(redis, self).then(() => worker.resume(), onError);
  const timer = setInterval(renew, ANNOUNCE_MILLISECONDS);
  const noteLoss = () => onNote(`Lost the queue at ${server.address}; trying again.`);
  redis.once('reconnecting', noteLoss).on('ready', () => {
    onNote(`The queue at ${server.address} is back.`);
    redis.once('reconnecting', noteLoss);
  });

  onNote(
    `Worker ${self.name} is ready for ${server.address}, with --jobs ${jobs}. It reads under ${roots.join(', ')}.`,
  );
  await stopped;
  clearInterval(timer);
  const patience = redis.status === 'ready' ? ANSWER_MILLISECONDS : FAREWELL_MILLISECONDS;
  await Promise.race([leave(redis, worker, self).catch(() => {}), sleep(patience, null, { ref: false })]);
  redis.disconnect();
  void worker.disconnect().catch(() => {});
}
