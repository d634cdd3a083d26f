import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { CLI } from './files.js';

/**
 * Runs `meshkind serve` in `cwd` on a free port, with its cache and library there. The caller stops it. On loopback it
 * asks for no token unless `withToken`; a browser then starts at `address`.
 */
export async function startServer(cwd, args, env = {}, { withToken = args.includes('--host') } = {}) {
  const flags = ['--port', '0', '--library', 'page.library', '--json', '--quiet', ...(withToken ? [] : ['--no-token'])];
  const child = spawn(process.execPath, [CLI, 'serve', ...flags, ...args], {
    cwd,
    env: { ...process.env, MESHKIND_CACHE: join(cwd, '.cache'), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  const exited = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  if (typeof line !== 'string') throw new Error(`the server ended with status ${line}: ${errors}`);
  const address = JSON.parse(line).url;
  const { port, searchParams } = new URL(address);
  const url = `http://127.0.0.1:${port}`;
  const token = searchParams.get('token');
  const bearer = token && { Authorization: `Bearer ${token}` };
  // On a slow machine, the server may close an idle connection just as it is used again.
  const headers = { Connection: 'close', ...bearer };
  const call = (path, init) => fetch(`${url}/api/${path}`, { ...init, headers: { ...headers, ...init?.headers } });

  /** Asks again for as long as the answer is 202. */
  const json = async (path, init) => {
    const response = await call(path, init);
    const body = await response.json();
    if (!response.ok) throw new Error(`${path}: ${response.status} ${body.error.message}`);
    return response.status === 202 && !init ? json(path) : body;
  };
  return {
    url,
    port,
    pid: child.pid,
    token,
    address,
    call,
    json,
    label: (labels) => json('labels', { method: 'PUT', body: JSON.stringify({ labels }) }),
    /** Waits until the folder is read and the suggestions follow the labels, and gives the meshes. */
    async settled() {
      for (; ; await setTimeout(20)) {
        const { indexing, learning } = (await json('status')).collection;
        if (!indexing && !learning) return (await json('meshes')).meshes;
      }
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
