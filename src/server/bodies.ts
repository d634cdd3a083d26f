// Receives requests' bodies in bounded memory. Those that wait for their turn are not read, so TCP holds them back.
import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';

export const BODY_LIMITS = {
  /** The bytes that are held at once. One body counts as half of it at most, so that none shuts out all others. */
  budget: 1 << 26,
  /** Each request that waits costs a socket's buffers. */
  waiting: 1000,
  /** A client loses its turn if a period passes in which it sends fewer than `leastBytes`, or takes no answer. */
  periodMilliseconds: 10_000,
  leastBytes: 1 << 16,
};
/** What a small request counts as, for its answer and its bookkeeping. */
export const LEAST_SHARE = 1 << 20;

/** Lends bytes in order of arrival. */
export class ByteBudget {
  readonly waiting = new Set<{ bytes: number; start(): void }>();

  constructor(private free: number) {}

  /** Resolves when the bytes are lent, or with false if the client has `left` by then. */
  take(bytes: number, left: Promise<unknown>): Promise<boolean> {
    return new Promise((resolve) => {
      const turn = { bytes, start: () => resolve(true) };
      this.waiting.add(turn);
      this.giveBack(0);
      void left.then(() => {
        if (this.waiting.delete(turn)) this.giveBack(0);
        resolve(false);
      });
    });
  }

  giveBack(bytes: number): void {
    this.free += bytes;
    for (const turn of this.waiting) {
      if (turn.bytes > this.free) return;
      this.waiting.delete(turn);
      this.free -= turn.bytes;
      turn.start();
    }
  }
}

/** Closing on a client that is still sending resets the connection, and it may then never see the answer. */
export function discardRest(incoming: IncomingMessage, { periodMilliseconds }: typeof BODY_LIMITS): Promise<void> {
  return finished(incoming.resume(), { signal: AbortSignal.timeout(periodMilliseconds) }).catch(() => {});
}

type Received = ArrayBuffer | 'too large' | 'stalled';

/** `room` is only reserved: the system gives a buffer its pages when they are written to. */
export function receive(incoming: IncomingMessage, room: number, limits: typeof BODY_LIMITS): Promise<Received> {
  const body = new Uint8Array(room);
  let size = 0;
  let sizeBefore = 0;
  return new Promise((resolve) => {
    const finish = (result: Received) => {
      clearInterval(watch);
      incoming.pause().off('data', onData).off('end', onEnd).off('close', onClose);
      resolve(result);
    };
    const judge = () => {
      if (size - sizeBefore < limits.leastBytes) finish('stalled');
      sizeBefore = size;
    };
    // Timers run before sockets are read, so after a busy spell of the server's own, what has arrived is read first.
    const watch = setInterval(() => setImmediate(judge), limits.periodMilliseconds);
    const onData = (chunk: Buffer) => {
      if (size + chunk.length > room) return finish('too large');
      body.set(chunk, size);
      size += chunk.length;
    };
    const onEnd = () => finish(size === room ? body.buffer : body.buffer.slice(0, size));
    const onClose = () => finish('stalled');
    incoming.on('data', onData).on('end', onEnd).on('close', onClose);
  });
}
