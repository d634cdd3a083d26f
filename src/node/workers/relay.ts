// Lets a worker thread use the pool of the thread that started it, so that a process has one pool and one budget.
import type { MessagePort } from 'node:worker_threads';
import { type Reply, replyTo, resultIn } from '../../base/reply.js';
import { whenAborted } from './abort.js';
import type { Limits, Program, WorkerPool } from './pool.js';

export type Runner = Pick<WorkerPool, 'run'>;

/** Without a `task`, it cancels the one that has this id. */
interface Request {
  id: number;
  task?: { program: Program; message: unknown; limits: Omit<Limits, 'signal'> };
}

/** Runs on `pool` what is asked at the other end of `port`, until that closes. */
export function lendPool(pool: Runner, port: MessagePort): void {
  const running = new Map<number, AbortController>();
  port.on('message', async ({ id, task }: Request) => {
    if (!task) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    const reply = await replyTo(() =>
      pool.run(task.program, task.message, { ...task.limits, signal: controller.signal }),
    );
    running.delete(id);
    port.postMessage({ id, reply });
  });
  port.on('close', () => {
    for (const controller of running.values()) controller.abort();
  });
  port.unref();
}

/** The pool that is lent at the other end of `port`. */
export function borrowPool(port: MessagePort, caller: number): Runner {
  const pending = new Map<number, (reply: Reply) => void>();
  let nextId = 0;
  port.on('message', ({ id, reply }: { id: number; reply: Reply }) => pending.get(id)?.(reply));
  return {
    async run(program, message, { signal, ...limits }) {
      signal?.throwIfAborted();
      const id = nextId++;
      port.postMessage({ id, task: { program, message, limits: { ...limits, caller } } } satisfies Request);
      const unsubscribe = whenAborted(signal, () => port.postMessage({ id } satisfies Request));
      const reply = await new Promise<Reply>((resolve) => pending.set(id, resolve));
      pending.delete(id);
      unsubscribe();
      signal?.throwIfAborted();
      return resultIn(reply);
    },
  };
}
