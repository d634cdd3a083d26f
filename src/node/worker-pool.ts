import type { EventEmitter } from 'node:events';
import { MeshkindError } from '../base/errors.js';

/** A thread or a child process that answers each message with one `Reply`. */
export interface Worker {
  /** Emits `message`, `error` and `exit`. */
  events: EventEmitter;
  send(message: unknown): void;
  /** Whether the worker keeps the program running. */
  hold(held: boolean): void;
  stop(): void;
}

export type Reply = { result: unknown } | { failure: Pick<MeshkindError, 'code' | 'message'> };

export interface RunOptions {
  /** The task starts once fewer than this many are running. */
  jobs: number;
  /** And once this many bytes fit the pool's budget, or nothing else runs. */
  memory?: number;
  seconds?: number;
  signal?: AbortSignal;
}

/** Idle workers wait this long for the next call, without keeping the program alive. */
const IDLE_MILLISECONDS = 10_000;
/** WebAssembly memory never shrinks, so a worker is replaced after a task this large. */
const RETIRING_MEMORY = 1 << 29;

/** What a worker sends back for the outcome of `work`. */
export async function replyTo(work: () => unknown): Promise<Reply> {
  try {
    return { result: await work() };
  } catch (error) {
    const code = error instanceof MeshkindError ? error.code : 'WORKER_FAILED';
    return { failure: { code, message: (error as Error).message } };
  }
}

/** Runs tasks in order of arrival on workers that it starts when needed, and replaces when they fail. */
export class WorkerPool {
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private readonly waiting: { options: RunOptions; start: () => void }[] = [];
  private running = 0;
  private memory = 0;

  constructor(
    private readonly spawn: () => Worker,
    private readonly memoryBudget = Infinity,
  ) {}

  async run<Result>(message: unknown, options: RunOptions): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ options, start });
      this.admit();
    });
    try {
      options.signal?.throwIfAborted();
      const reply = await this.ask(this.takeWorker(), message, options);
      if ('failure' in reply) throw new MeshkindError(reply.failure.code, reply.failure.message);
      return reply.result as Result;
    } finally {
      this.running--;
      this.memory -= options.memory ?? 0;
      this.admit();
    }
  }

  /** Starts workers ahead of their tasks, until there are `count`. */
  warm(count: number): void {
    while (this.idle.size + this.running < count) this.rest(this.startWorker());
  }

  private admit(): void {
    while (this.waiting.length > 0) {
      const { jobs, memory = 0 } = this.waiting[0].options;
      if (this.running >= jobs || (this.running > 0 && this.memory + memory > this.memoryBudget)) return;
      this.running++;
      this.memory += memory;
      this.waiting.shift()?.start();
    }
  }

  private startWorker(): Worker {
    const worker = this.spawn();
    const forget = () => this.wake(worker);
    worker.events.on('error', forget).on('exit', forget);
    return worker;
  }

  private takeWorker(): Worker {
    const [worker = this.startWorker()] = this.idle.keys();
    this.wake(worker);
    worker.hold(true);
    return worker;
  }

  private wake(worker: Worker): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
  }

  private rest(worker: Worker): void {
    worker.hold(false);
    const retire = () => {
      this.wake(worker);
      worker.stop();
    };
    this.idle.set(worker, setTimeout(retire, IDLE_MILLISECONDS).unref());
  }

  private ask(worker: Worker, message: unknown, { seconds, signal, memory = 0 }: RunOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const finish = (keepWorker: boolean) => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        worker.events.off('message', onMessage).off('error', onError).off('exit', onExit);
        if (keepWorker) this.rest(worker);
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
      const onAbort = () => fail(signal?.reason);
      const onError = (error: Error) => failBecause(`a worker failed (${error.message})`);
      const onExit = (status: number, killedBy?: string) =>
        failBecause(`a worker stopped (${killedBy ?? `status ${status}`}), perhaps for lack of memory`);
      const timer =
        seconds === undefined
          ? undefined
          : setTimeout(failBecause, 1000 * seconds, `gave up after ${Math.round(seconds)} s`);
      signal?.addEventListener('abort', onAbort);
      worker.events.on('message', onMessage).on('error', onError).on('exit', onExit);
      worker.send(message);
    });
  }
}
