import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { type JobData, PREFIX } from './protocol.js';
import { enrol, type Member } from './roster.js';

/** Enough that a worker does not run dry while the coordinator stores results. It is also what bounds the queue. */
const BATCHES_A_JOB = 3;

/** A coordinator's view of one worker: its queue, and the jobs that it has yet to answer. */
export class RemoteWorker {
  readonly jobs = new Map<string, JobData>();
  /** Whether it has a job that must run with no other. */
  isReserved = false;
  private missing = new Set<string>();
  private readonly queue: Queue<JobData>;

  constructor(
    readonly member: Member,
    private readonly redis: Redis,
  ) {
    this.queue = new Queue<JobData>(member.id, {
      connection: redis,
      prefix: PREFIX,
      skipVersionCheck: true,
      // Replies travel in a list that expires, so BullMQ need keep no finished job and no event.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 1 } },
    }).on('error', () => {});
  }

  /** From 0 when idle to 1 when full. */
  get load(): number {
    return this.isReserved ? 1 : this.jobs.size / (BATCHES_A_JOB * this.member.jobs);
  }

  async give(jobId: string, data: JobData): Promise<void> {
    this.jobs.set(jobId, data);
    await Promise.all([this.queue.add('describe', data, { jobId }), enrol(this.redis, this.member.id)]);
  }

  /** Adds again the jobs that Redis has lost. One check is not enough: a job's reply may be on its way. */
  async restoreLostJobs(): Promise<void> {
    const jobs = [...this.jobs];
    const exists = await Promise.all(jobs.map(([id]) => this.redis.exists(this.queue.toKey(id))));
    const missing = jobs.filter(([id], index) => !exists[index] && this.jobs.has(id));
    const lost = missing.filter(([id]) => this.missing.has(id));
    this.missing = new Set(missing.map(([id]) => id));
    await Promise.all(lost.map(([id, data]) => this.give(id, data)));
  }

  close(): void {
    this.queue.close().catch(() => {});
  }
}
