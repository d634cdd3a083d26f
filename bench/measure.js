// Runs meshkind and the baselines as whole processes, and prints tables.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const SEEDS = [0, 1, 2];
const POLL_MILLISECONDS = 50;
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'meshkind-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** The user and system time in a `stat` file, which counts hundredths of a second. */
function cpuSecondsIn(path) {
  const [user, system] = readFileSync(path, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ')
    .slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** The resident bytes and the CPU time so far of a process and of each of its descendants. Linux only. */
function treeUsage(pid) {
  try {
    const bytes = 1024 * Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
    const [cpu, mainThread] = [`/proc/${pid}/stat`, `/proc/${pid}/task/${pid}/stat`].map(cpuSecondsIn);
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '),
    );
    return [{ pid: Number(pid), bytes, cpu, mainThread }, ...children.filter(Boolean).flatMap(treeUsage)];
  } catch {
    return [];
  }
}

/** Gives the process's JSON lines, its last one as `result`, its wall time, its peak memory and its CPU time. */
export async function measure(program, args, env = {}) {
  const start = performance.now();
  const child = spawn(program, args.map(String), {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let memory = 0;
  const latest = new Map();
  const poll = setInterval(() => {
    const usage = treeUsage(child.pid);
    memory = Math.max(
      memory,
      sumOf(usage, ({ bytes }) => bytes),
    );
    for (const each of usage) latest.set(each.pid, each);
  }, POLL_MILLISECONDS);
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  const seconds = (performance.now() - start) / 1000;
  clearInterval(poll);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}`);
  const lines = output
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
  const cpu = sumOf([...latest.values()], (each) => each.cpu);
  return { lines, result: lines.at(-1), seconds, memory, cpu, mainThread: latest.get(child.pid)?.mainThread };
}

/** Starts from an empty cache, and pays for filling it. */
export async function meshkind(...args) {
  const cache = mkdtempSync(join(scratch, 'cache-'));
  const run = await measure(process.execPath, [here('../dist/cli.js'), ...args, '--json', '--quiet'], {
    MESHKIND_CACHE: cache,
  });
  rmSync(cache, { recursive: true });
  return run;
}

/** The baseline's own clock leaves out its start-up and imports. */
export async function peer(python, ...args) {
  return (await measure(python, [here('peer.py'), ...args])).result;
}

export async function inTurn(items, work) {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
}

const sumOf = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
export const meanOf = (items, pick) => sumOf(items, pick) / items.length;
export const percent = (rate, digits = 2) => `${(100 * rate).toFixed(digits)}%`;
export const seconds = (value) => `${value.toFixed(value < 10 ? 2 : 1)} s`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
export const times = (ratio) => `${ratio.toFixed(1)}×`;

export function printTable(header, rows) {
  console.log(`${[header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')}\n`);
}

/** Each benchmark set's protocol. */
export const PROTOCOLS = {
  shrec07: ['--folds', 10],
  shrec11: ['--train-per-class', 10, '--repeats', 5],
  modelnet10: ['--rotate'],
};
