// Hands batches to workers. Redis may lose anything at any time, so what is outstanding is recorded here.
import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { MeshkindError } from '../../base/errors.js';
import { Server } from './connection.js';
import { Crew } from './crew.js';
import { type Answer, decodeReply, type QueuedBatch, repliesKey } from './protocol.js';
import type { RemoteWorker } from './remote-worker.js';
import type { Member } from './roster.js';

export interface QueueOptions {
  queue: string;
  /** In seconds. */
  queueWait?: number;
  signal?: AbortSignal;
  onWarning?(message: string): void;
}

export interface Placement {
  /** The ids of workers that must not get the batch. */
  avoid: string[];
  /** Whether its worker must have nothing else of this run. */
  alone: boolean;
}

/** It has no `answers` if the worker died, and no `worker` if all were to be avoided. */
export interface Delivery {
  worker?: Member;
  answers?: Answer[];
}

interface Ticket extends Placement {
  batch: QueuedBatch;
  resolve(delivery: Delivery): void;
  reject(error: unknown): void;
}

const DEFAULT_WAIT_SECONDS = 120;
/** Waits are counted in ticks, so that time in which this process was busy or suspended is blamed on nobody. */
const TICKS_A_SECOND = 2;
/** A wait of this long is worth a note. Workers also get this long to find a Redis that has come back. */
const SETTLING_TICKS = 2 * TICKS_A_SECOND;
/** If all workers are refused, a right one gets this long to start. */
const REFUSAL_TICKS = 5 * TICKS_A_SECOND;
const LISTEN_SECONDS = 5;

export class Dispatcher {
  readonly crew: Crew;
  private readonly run = randomUUID();
  private readonly waiting = new Set<Ticket>();
  private readonly sent = new Map<string, { ticket: Ticket; worker: RemoteWorker }>();
  private readonly timer = setInterval(() => this.tick(), 1000 / TICKS_A_SECOND);
  private readonly ticks = { unanswered: 0, unserved: 0, connected: SETTLING_TICKS };
  private readonly onAbort = () => this.close(this.options.signal?.reason);
  private readonly fail = (error: unknown) => this.close(this.server.failure(error));
  private isChecking = false;
  private jobCount = 0;
  private ending: { reason: unknown } | undefined;

  static async open(options: QueueOptions): Promise<Dispatcher> {
    const server = new Server(options.queue);
    const dispatcher = new Dispatcher(server, await server.connect(options.signal), options);
    dispatcher.check();
    return dispatcher;
  }

  private constructor(
    private readonly server: Server,
    private readonly redis: Redis,
    private readonly options: QueueOptions,
    private readonly listener = redis.duplicate().on('error', () => {}),
  ) {
    this.crew = new Crew(redis, options.onWarning);
    options.signal?.addEventListener('abort', this.onAbort);
    redis.on('close', () => {
      this.ticks.connected = 0;
    });
    this.listen().catch(this.fail);
  }

  send(batch: QueuedBatch, placement: Placement): Promise<Delivery> {
    return new Promise((resolve, reject) => {
      if (this.ending) return reject(this.ending.reason);
      this.waiting.add({ batch, ...placement, resolve, reject });
      this.dispatch();
    });
  }

  /** Workers finish the few jobs that they hold, and the replies expire. */
  close(reason?: unknown): void {
    if (this.ending) return;
    this.ending = { reason };
    clearInterval(this.timer);
    this.options.signal?.removeEventListener('abort', this.onAbort);
    for (const ticket of this.waiting) ticket.reject(reason);
    for (const { ticket } of this.sent.values()) ticket.reject(reason);
    this.waiting.clear();
    this.sent.clear();
    for (const worker of this.crew.workers.values()) worker.close();
    this.listener.disconnect();
    this.redis.disconnect();
  }

  private dispatch(): void {
    if (this.crew.workers.size === 0) return;
    for (const ticket of this.waiting) {
      const allowed = [...this.crew.workers.values()].filter(({ member }) => !ticket.avoid.includes(member.id));
      if (allowed.length === 0) {
        ticket.resolve({});
      } else {
        const worker = allowed.reduce((best, other) => (other.load < best.load ? other : best));
        if (ticket.alone ? worker.load > 0 : worker.load >= 1) return;
        const id = `${this.run}-${this.jobCount++}`;
        this.sent.set(id, { ticket, worker });
        worker.isReserved = ticket.alone;
        worker.give(id, { run: this.run, batch: ticket.batch }).catch(this.fail);
      }
      this.waiting.delete(ticket);
    }
  }

  /** A job is settled once. A second reply, or one from a worker that was taken for dead, is dropped. */
  private settle(id: string, answers?: Answer[]): void {
    const { ticket, worker } = this.sent.get(id) ?? {};
    if (!ticket || !worker) return;
    this.sent.delete(id);
    worker.jobs.delete(id);
    worker.isReserved = false;
    ticket.resolve({ worker: worker.member, answers });
  }

  private async listen(): Promise<void> {
    while (!this.ending) {
      const popped = await this.listener.blpopBuffer(repliesKey(this.run), LISTEN_SECONDS);
      if (!popped) continue;
      const { job, answers } = decodeReply(popped[1]);
      this.settle(job, answers);
      this.dispatch();
    }
  }

  /** Finds the workers that have come and gone, and the jobs that Redis has lost. */
  private async check(): Promise<void> {
    this.isChecking = true;
    try {
      for (const { member, jobs } of await this.crew.update(() => this.ticks.connected >= SETTLING_TICKS)) {
        if (jobs.size > 0) this.options.onWarning?.(`The worker ${member.name} has gone; its files go to others.`);
        for (const id of jobs.keys()) this.settle(id);
      }
      await Promise.all([...this.crew.workers.values()].map((worker) => worker.restoreLostJobs()));
      this.dispatch();
    } catch (error) {
      this.fail(error);
    }
    this.isChecking = false;
  }

  private tick(): void {
    const { ticks, options, crew } = this;
    const { address } = this.server;
    const seconds = options.queueWait ?? DEFAULT_WAIT_SECONDS;
    if (this.redis.status === 'ready') ticks.connected++;
    ticks.unanswered = this.isChecking ? ticks.unanswered + 1 : 0;
    ticks.unserved = crew.workers.size === 0 && this.waiting.size > 0 ? ticks.unserved + 1 : 0;
    const start = `start one with "meshkind worker --queue ${address} --root FOLDER"`;
    if (ticks.unanswered === SETTLING_TICKS) options.onWarning?.(`Waiting for the queue at ${address} to come back.`);
    if (ticks.unserved === SETTLING_TICKS) options.onWarning?.(`Waiting for a worker; ${start}.`);

    const patience = TICKS_A_SECOND * seconds;
    const refusal = crew.refusal();
    if (ticks.unanswered >= patience) this.fail(new Error(`it has not answered for ${seconds} s`));
    else if (refusal && ticks.unserved >= Math.min(patience, REFUSAL_TICKS)) this.close(refusal);
    else if (ticks.unserved >= patience)
      this.close(new MeshkindError('NO_WORKER', `no worker came in ${seconds} s; ${start}`));
    else if (!this.isChecking) this.check();
  }
}
