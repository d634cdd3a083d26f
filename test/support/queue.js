import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from './files.js';
import { findProgram } from './programs.js';

const running = new Set();
process.on('exit', () => {
  for (const started of running) started.kill();
});

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** Waits until `isSo` gives something true, and gives that. The limit only keeps a broken test from hanging. */
export async function until(isSo) {
  for (const end = Date.now() + 600_000; Date.now() < end; await sleep(20)) {
    const found = await isSo();
    if (found) return found;
  }
  throw new Error(`this never came true: ${isSo}`);
}

/** Starts a program in a process group of its own. `kill` signals the group, as a terminal or a failing machine would. */
export function start(program, args, { cwd, env } = {}) {
  const child = spawn(program, args.map(String), { cwd, env: { ...process.env, ...env }, detached: true });
  const started = {
    pid: child.pid,
    stdout: '',
    stderr: '',
    ended: once(child, 'close').then(([status, signal]) => {
      running.delete(started);
      return status ?? signal;
    }),
    kill(signal = 'SIGKILL') {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
      return started.ended;
    },
    says: (pattern) =>
      until(() => {
        const output = started.stdout + started.stderr;
        if (!pattern.test(output) && !running.has(started)) throw new Error(`${program} ended with: ${output}`);
        return pattern.test(output);
      }),
  };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (started[name] += text));
  running.add(started);
  return started;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A Redis on loopback that keeps nothing on disk. */
export async function startRedis(port, ...more) {
  const args = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--dbfilename', `absent-${port}.rdb`, ...more];
  const redis = start(findProgram('redis-server'), args, { cwd: tmpdir() });
  await redis.says(/Ready to accept/);
  return redis;
}

export async function startWorker(url, args, { cli = CLI, ...options } = {}) {
  const worker = start(process.execPath, [cli, 'worker', '--queue', url, ...args], options);
  await worker.says(/is ready/);
  return worker;
}
