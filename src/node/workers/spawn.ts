// Starts the pool's workers.
import { fork } from 'node:child_process';
import { Worker as Thread, type WorkerOptions } from 'node:worker_threads';
import type { Worker } from './pool.js';

export function startProcess(entry: string): Worker {
  const child = fork(new URL(entry), {
    execArgv: [],
    // It never goes online, and loading further certificates would be a fifth of its start.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    serialization: 'advanced',
    // What a C++ reader prints would break the JSON on stdout.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return {
    events: child,
    send: (message) => child.send(message as object),
    hold: (held) => {
      for (const handle of [child, child.channel]) handle?.[held ? 'ref' : 'unref']();
    },
    stop: () => child.kill('SIGKILL'),
  };
}

export function startThread(entry: string, options: WorkerOptions): Worker {
  const thread = new Thread(new URL(entry), { ...options, execArgv: [] });
  return {
    events: thread,
    send: (message) => thread.postMessage(message),
    hold: (held) => (held ? thread.ref() : thread.unref()),
    stop: () => void thread.terminate(),
  };
}
