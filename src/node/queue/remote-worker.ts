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
  /** The jobs that were outstanding at the last check, and how often each has been missed in Redis. */
  private misses = new Map<string, number>();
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

  /** Adds again the jobs that Redis has lost. One miss is not enough: a job's reply may be on its way. */
  async restoreLostJobs(): Promise<void> {
    const earlier = this.misses;
    this.misses = new Map([...this.jobs.keys()].map((id) => [id, 0]));
    const restore = async ([id, misses]: [string, number]) => {
      if (!this.jobs.has(id) || (await this.queue.getJobState(id)) !== 'unknown') return;
      if (misses === 0) return void this.misses.set(id, 1);
      // Eviction may have taken the job from its list and left its data, which BullMQ would take for a duplicate.
      await this.redis.unlink(this.queue.toKey(id));
      const data = this.jobs.get(id);
      if (data) await this.give(id, data);
    };
    await Promise.all([...earlier].map(restore));
  }

  close(): void {
    this.queue.close().catch(() => {});
  }
}
