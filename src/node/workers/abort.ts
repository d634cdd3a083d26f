interface Subscribers {
  callbacks: Set<() => void>;
  callAll(): void;
}

const bySignal = new WeakMap<AbortSignal, Subscribers>();

function subscribersOf(signal: AbortSignal): Subscribers {
  const known = bySignal.get(signal);
  if (known) return known;
  const callbacks = new Set<() => void>();
  const callAll = () => {
    for (const callback of callbacks) callback();
  };
  const subscribers = { callbacks, callAll };
  bySignal.set(signal, subscribers);
  return subscribers;
}

/**
 * Calls `callback` if `signal` aborts, until the function that it returns is called. All the tasks of a call share one
 * listener, since Node warns of a leak when a program's signal has more than ten.
 */
export function whenAborted(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (!signal) return () => {};
  const { callbacks, callAll } = subscribersOf(signal);
  if (callbacks.size === 0) signal.addEventListener('abort', callAll);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', callAll);
  };
}
