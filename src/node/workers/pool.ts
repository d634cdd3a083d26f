import type { EventEmitter } from 'node:events';
import { MeshkindError } from '../../base/errors.js';
import { type Reply, resultIn } from '../../base/reply.js';
import { whenAborted } from './abort.js';

/** A thread or a child process that answers each message with one `Reply`. */
export interface Worker {
  /** Emits `message`, `error` and `exit`. */
  events: EventEmitter;
  send(message: unknown): void;
  /** Whether the worker keeps the program running. */
  hold(held: boolean): void;
  stop(): void;
}

/** What a worker runs, and where. */
export interface Program {
  /** A module's URL. */
  entry: string;
  runsIn: 'process' | 'thread';
}

export interface Limits {
  /** The task starts once its caller has fewer than this many running in its program. */
  jobs: number;
  /** And once this many bytes fit the pool's budget, or no other task has claimed any. */
  memory?: number;
  seconds?: number;
  signal?: AbortSignal;
  /** The thread that asks. Each has its own share of the workers, so that a long task never delays another's. */
  caller?: number;
}

/** One caller's tasks for one program. */
interface Lane {
  running: number;
  waiting: { arrival: number; limits: Limits; start(): void }[];
}

/** Idle workers wait this long for the next call, without keeping the program alive. */
const IDLE_MILLISECONDS = 10_000;
/** WebAssembly memory never shrinks, so a worker is replaced after a task this large. */
const RETIRING_MEMORY = 1 << 29;

/** Runs tasks in order of arrival on workers that it starts when needed, and replaces when they fail. */
export class WorkerPool {
  private readonly idle = new Map<Worker, { entry: string; timer: NodeJS.Timeout }>();
  private readonly lanes = new Map<string, Lane>();
  private arrivals = 0;
  private claimedMemory = 0;

  constructor(
    private readonly spawn: (program: Program) => Worker,
    private readonly memoryBudget = Infinity,
  ) {}

  async run(program: Program, message: unknown, limits: Limits): Promise<unknown> {
    limits.signal?.throwIfAborted();
    const key = `${limits.caller} ${program.entry}`;
    const lane = this.lanes.get(key) ?? { running: 0, waiting: [] };
    this.lanes.set(key, lane);
    await this.turnIn(lane, limits);
    try {
      limits.signal?.throwIfAborted();
      return resultIn(await this.ask(program, message, limits));
    } finally {
      lane.running--;
      if (lane.running + lane.waiting.length === 0) this.lanes.delete(key);
      this.claimedMemory -= limits.memory ?? 0;
      this.admit();
    }
  }

  /** Starts a worker ahead of its first task. */
  warm(program: Program): void {
    this.rest(this.startWorker(program), program);
  }

  /** A task that is stopped while it waits gets its turn at once, so that it fails without waiting for other calls. */
  private turnIn(lane: Lane, limits: Limits): Promise<void> {
    return new Promise((resolve) => {
      const start = () => {
        unsubscribe();
        resolve();
      };
      const task = { arrival: this.arrivals++, limits, start };
      const unsubscribe = whenAborted(limits.signal, () => this.start(lane, lane.waiting.indexOf(task)));
      lane.waiting.push(task);
      this.admit();
    });
  }

  private admit(): void {
    for (let lane = this.nextLane(); lane; lane = this.nextLane()) this.start(lane, 0);
  }

  private start(lane: Lane, place: number): void {
    const [{ limits, start }] = lane.waiting.splice(place, 1);
    lane.running++;
    this.claimedMemory += limits.memory ?? 0;
    start();
  }

  /** A task that waits for memory is overtaken only by tasks that claim none, so that it gets its turn. */
  private nextLane(): Lane | undefined {
    const ready = [...this.lanes.values()]
      .filter(({ running, waiting }) => waiting.length > 0 && running < waiting[0].limits.jobs)
      .sort((a, b) => a.waiting[0].arrival - b.waiting[0].arrival);
    if (ready.length === 0) return undefined;
    const memoryOf = ({ waiting }: Lane) => waiting[0].limits.memory ?? 0;
    const fits = this.claimedMemory === 0 || this.claimedMemory + memoryOf(ready[0]) <= this.memoryBudget;
    return fits ? ready[0] : ready.find((lane) => memoryOf(lane) === 0);
  }

  private startWorker(program: Program): Worker {
    const worker = this.spawn(program);
    const forget = () => this.wake(worker);
    worker.events.on('error', forget).on('exit', forget);
    return worker;
  }

  private takeWorker(program: Program): Worker {
    const worker = [...this.idle].find(([, { entry }]) => entry === program.entry)?.[0] ?? this.startWorker(program);
    this.wake(worker);
    worker.hold(true);
    return worker;
  }

  private wake(worker: Worker): void {
    clearTimeout(this.idle.get(worker)?.timer);
    this.idle.delete(worker);
  }

  private rest(worker: Worker, { entry }: Program): void {
    worker.hold(false);
    const retire = () => {
      this.wake(worker);
      worker.stop();
    };
    this.idle.set(worker, { entry, timer: setTimeout(retire, IDLE_MILLISECONDS).unref() });
  }

  private ask(program: Program, message: unknown, { seconds, signal, memory = 0 }: Limits): Promise<Reply> {
    const worker = this.takeWorker(program);
    return new Promise((resolve, reject) => {
      const finish = (keepWorker: boolean) => {
        clearTimeout(timer);
        unsubscribe();
        worker.events.off('message', onMessage).off('error', onError).off('exit', onExit);
        if (keepWorker) this.rest(worker, program);
        else worker.stop();
      };
      const fail = (error: unknown) => {
        finish(false);
        reject(error);
      };
      const failBecause = (why: string) => fail(new MeshkindError('WORKER_FAILED', why));
      const onMessage = (reply: Reply) => {
        finish(memory < RETIRING_MEMORY);
        resolve(reply);
      };
      const onError = (error: Error) => failBecause(`a worker failed (${error.message})`);
      const onExit = (status: number, killedBy?: string) =>
        failBecause(`a worker stopped (${killedBy ?? `status ${status}`}), perhaps for lack of memory`);
      const timer =
        seconds === undefined ? undefined : setTimeout(failBecause, 1000 * seconds, `gave up after ${seconds} s`);
      const unsubscribe = whenAborted(signal, () => fail(signal?.reason));
      worker.events.on('message', onMessage).on('error', onError).on('exit', onExit);
      worker.send(message);
    });
  }
}
