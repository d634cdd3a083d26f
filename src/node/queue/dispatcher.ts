// Adds jobs to the queue and collects them. Redis may lose anything at any time, so what is outstanding is kept here.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { ANSWER_MILLISECONDS, type RedisServer } from './connection.js';
import { DEFAULT_QUEUE_WAIT, type QueueOptions } from './options.js';
import { listWorkers } from './presence.js';
import {
  BULLMQ_OPTIONS,
  type JobResult,
  QUEUE_NAME,
  type QueuedBatch,
  RESULT_SECONDS,
  refusalOf,
  type WorkerInfo,
} from './protocol.js';

type DescribeJob = Job<QueuedBatch, JobResult>;

interface PendingBatch {
  batch: QueuedBatch;
  isAlone: boolean;
  resolve(job: DescribeJob): void;
  reject(error: unknown): void;
}

/** Enough that workers do not run dry while the coordinator stores results. It is also what bounds the queue. */
const BATCHES_A_JOB = 3;
/** BullMQ's events would bring every coordinator's results to each, and be missed when Redis loses its data. */
const POLL_MILLISECONDS = 60;
/** Waits are counted in ticks, so that time in which this process was busy or suspended is blamed on nobody. */
const TICKS_A_SECOND = 2;
/** A wait of this long is worth a note. Workers also get this long to find a Redis that has come back. */
const SETTLING_TICKS = 2 * TICKS_A_SECOND;
/** If all workers are refused, a right one gets this long to start. */
const REFUSAL_TICKS = 5 * TICKS_A_SECOND;

export class Dispatcher {
  /** Those that are alive and of this release, by id. */
  readonly workers = new Map<string, WorkerInfo>();
  private readonly refusals = new Set<string>();
  private readonly queue: Queue<QueuedBatch, JobResult>;
  private readonly unsent: PendingBatch[] = [];
  private readonly sent = new Map<string, PendingBatch>();
  private readonly ticks = { sinceCheck: 1, sinceLoss: SETTLING_TICKS, unserved: 0 };
  private readonly timer = setInterval(() => this.tick(), 1000 / TICKS_A_SECOND);
  private readonly onAbort = () => this.close(this.options.signal?.reason);
  private ending: { reason: unknown } | undefined;

  constructor(
    private readonly server: RedisServer,
    private readonly redis: Redis,
    private readonly options: QueueOptions,
  ) {
    this.queue = new Queue(QUEUE_NAME, {
      ...BULLMQ_OPTIONS,
      connection: redis,
      defaultJobOptions: {
        attempts: 2,
        removeOnComplete: { age: RESULT_SECONDS },
        removeOnFail: { age: RESULT_SECONDS },
      },
    });
    this.queue.on('error', () => {});
    redis.on('ready', () => (this.ticks.sinceLoss = 0));
    options.signal?.addEventListener('abort', this.onAbort);
    this.poll().catch((error) => this.close(server.failure(error)));
  }

  /** The workers' cores, in all. */
  get jobs(): number {
    return sum([...this.workers.values()].map(({ jobs }) => jobs));
  }

  /** Gives the job once it has completed or failed. One that `isAlone` runs while no other of this run does. */
  send(batch: QueuedBatch, isAlone: boolean): Promise<DescribeJob> {
    if (this.ending) return Promise.reject(this.ending.reason);
    return new Promise((resolve, reject) => this.unsent.push({ batch, isAlone, resolve, reject }));
  }

  /** Workers finish the few jobs that are left, and the results expire. */
  close(reason?: unknown): void {
    this.ending ??= { reason };
    clearInterval(this.timer);
    this.options.signal?.removeEventListener('abort', this.onAbort);
    for (const { reject } of [...this.unsent, ...this.sent.values()]) reject(reason);
    this.redis.disconnect();
  }

  private async poll(): Promise<void> {
    await this.dropEvents();
    for (; !this.ending; await sleep(POLL_MILLISECONDS)) {
      if (this.ticks.sinceCheck > 0) await this.check();
      const finished = await this.queue.getRanges(['completed', 'failed'], 0, -1);
      await Promise.all(finished.map((id) => this.collect(id)));
      await this.fill();
    }
  }

  /** BullMQ would keep the last 10,000 events, each with its result. Gives 1 if the setting was not there. */
  private dropEvents(): Promise<number> {
    return this.redis.hset(this.queue.keys.meta, 'opts.maxLenEvents', 0);
  }

  private async fill(): Promise<void> {
    const jobs = [];
    while (this.unsent.length > 0 && this.sent.size < BATCHES_A_JOB * this.jobs) {
      const [[next], [oldest]] = [this.unsent, this.sent.values()];
      if (oldest && (oldest.isAlone || next.isAlone)) break;
      const jobId = randomUUID();
      this.sent.set(jobId, this.unsent.shift() as PendingBatch);
      jobs.push({ name: 'describe', data: next.batch, opts: { jobId } });
    }
    if (jobs.length > 0) await this.queue.addBulk(jobs);
  }

  /** Takes a job of this run out of Redis. If it is not there finished and whole, it is sent again. */
  private async collect(id: string): Promise<void> {
    const pending = this.sent.get(id);
    if (!pending) return;
    const job = await this.queue.getJob(id);
    await this.queue.remove(id);
    // A worker has given it back or died, which the run should say even if it ends with this job.
    if (job && job.attemptsStarted > 1) await this.findWorkers();
    this.sent.delete(id);
    if (job?.finishedOn && job.data.items) pending.resolve(job);
    else this.unsent.unshift(pending);
  }

  /** Finds the workers that have come and gone, and the jobs that Redis has lost. */
  private async check(): Promise<void> {
    if (await this.dropEvents()) this.ticks.sinceLoss = 0;
    await this.findWorkers();
    const known = new Set(await this.queue.getRanges(['wait', 'active', 'completed', 'failed'], 0, -1));
    await Promise.all([...this.sent.keys()].filter((id) => !known.has(id)).map((id) => this.collect(id)));
    this.ticks.sinceCheck = 0;
  }

  private async findWorkers(): Promise<void> {
    const present = await listWorkers(this.redis);
    for (const { id, name } of this.workers.values()) {
      if (this.ticks.sinceLoss < SETTLING_TICKS || present.some((worker) => worker.id === id)) continue;
      this.workers.delete(id);
      this.options.onWarning?.(`The worker ${name} has gone; its files go to others.`);
    }
    const noted = new Set(this.refusals);
    this.refusals.clear();
    for (const worker of present) {
      const refusal = refusalOf(worker);
      if (!refusal) this.workers.set(worker.id, worker);
      else this.refusals.add(refusal);
      if (refusal && !noted.has(refusal)) this.options.onWarning?.(refusal);
    }
  }

  private tick(): void {
    const { ticks, server } = this;
    const { onWarning, queueWait = DEFAULT_QUEUE_WAIT } = this.options;
    const patience = TICKS_A_SECOND * queueWait;
    const unanswered = ticks.sinceCheck++;
    ticks.sinceLoss++;
    const isUnserved = this.workers.size === 0 && this.unsent.length + this.sent.size > 0;
    // A worker is missed only in a tick in which Redis has said that there is none.
    if (unanswered === 0) ticks.unserved = isUnserved ? ticks.unserved + 1 : 0;
    const start = `start one with "meshkind worker --queue ${server.address} --root FOLDER"`;
    if (unanswered === SETTLING_TICKS) onWarning?.(`Waiting for the queue at ${server.address} to come back.`);
    if (unanswered === 0 && ticks.unserved === SETTLING_TICKS) onWarning?.(`Waiting for a worker; ${start}.`);
    const [refusal] = this.refusals;
    // A server that is still connected may only be slow.
    const seconds = this.redis.status === 'ready' ? Math.max(queueWait, ANSWER_MILLISECONDS / 1000) : queueWait;
    if (unanswered >= TICKS_A_SECOND * seconds)
      this.close(server.failure(new Error(`it has not answered for ${seconds} s`)));
    else if (ticks.unserved >= Math.min(patience, refusal ? REFUSAL_TICKS : patience))
      this.close(new MeshkindError('NO_WORKER', refusal ?? `no worker came in ${queueWait} s; ${start}`));
  }
}
