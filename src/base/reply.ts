// How a worker of any kind answers: a thread, a child process or a Web Worker. An error loses its class on the way.
import { MeshkindError, type Skipped } from './errors.js';

export type Reply = { result: unknown } | Pick<Skipped, 'error'>;

/** What a worker sends back for the outcome of `work`. `explain` words a failure that is not one of ours. */
export async function replyTo(work: () => unknown, explain = (error: Error) => error.message): Promise<Reply> {
  try {
    return { result: await work() };
  } catch (error) {
    const { code, message } =
      error instanceof MeshkindError ? error : new MeshkindError('WORKER_FAILED', explain(error as Error));
    return { error: { code, message } };
  }
}

/** A reply's result. It throws what the worker threw. */
export function resultIn(reply: Reply): unknown {
  if ('error' in reply) throw new MeshkindError(reply.error.code, reply.error.message);
  return reply.result;
}
