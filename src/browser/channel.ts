import { MeshkindError } from '../base/errors.js';
import type { Reply } from '../base/reply.js';
import type { Request } from './worker.js';

export interface AskOptions {
  /** Goes first, unless it is the one that this worker had last. */
  prelude?: Request;
  seconds?: number;
  signal?: AbortSignal;
}

/** A Web Worker that answers requests in turn. One that fails, overruns or is aborted gives way to a fresh one. */
export class Channel {
  private worker?: Worker;
  private turn: Promise<unknown> = Promise.resolve();
  private greeted?: unknown;
  private prelude?: Request;
  private readonly closed = new AbortController();

  /** `greeting` is the first request to every worker. */
  constructor(private readonly greeting?: Request) {}

  /** Without a request, gives the answer to the greeting. */
  ask<Result>(request?: Request, { prelude, seconds, signal: given }: AskOptions = {}): Promise<Result> {
    const signal = AbortSignal.any([this.closed.signal, ...(given ? [given] : [])]);
    const answer = this.turn.then(async () => {
      if (!this.worker && this.greeting) this.greeted = await this.send(this.greeting, signal);
      if (prelude && prelude !== this.prelude) {
        await this.send(prelude, signal);
        this.prelude = prelude;
      }
      return request ? this.send(request, signal, seconds) : this.greeted;
    });
    this.turn = answer.catch(() => {});
    return answer as Promise<Result>;
  }

  close(): void {
    this.closed.abort(new DOMException('the classifier is closed', 'AbortError'));
    this.stop();
  }

  private stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.prelude = undefined;
  }

  private send(request: Request, signal: AbortSignal, seconds?: number): Promise<unknown> {
    signal.throwIfAborted();
    this.worker ??= new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    const { worker } = this;
    const settled = new AbortController();
    const listening = { signal: settled.signal };
    return new Promise((resolve, reject) => {
      const fail = (reason: unknown) => {
        this.stop();
        reject(reason);
      };
      const failWith = (message: string) => fail(new MeshkindError('WORKER_FAILED', message));
      const onReply = ({ data }: MessageEvent<Reply>) => {
        if ('result' in data) resolve(data.result);
        else if (data.error.code === 'WORKER_FAILED') failWith(data.error.message);
        else reject(new MeshkindError(data.error.code, data.error.message));
      };
      worker.addEventListener('message', onReply, listening);
      worker.addEventListener(
        'error',
        ({ message = 'its script did not load' }) => failWith(`the worker failed (${message})`),
        listening,
      );
      signal.addEventListener('abort', () => fail(signal.reason), listening);
      if (seconds !== undefined)
        AbortSignal.timeout(Math.ceil(1000 * seconds)).addEventListener(
          'abort',
          () => failWith(`it took more than ${Number(seconds.toPrecision(3))} s; simplify the mesh or export it again`),
          listening,
        );
      worker.postMessage(request);
    }).finally(() => settled.abort());
  }
}
