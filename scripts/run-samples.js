// Runs every sh and js block of the README and the docs, in the current folder, where the package must be installed.
// The README comes first. Each other page starts from the demo and the model that the README leaves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A sample is not run if the line above it gives a reason, in a comment that readers do not see. */
const SAMPLE = /^(?:<!-- not run: ([^\n]+) -->\n)? *```(sh|bash|shell|console|js|javascript)\n(.*?)^ *```$/gms;
/** A sample that ends by serving runs until its address answers, and is then stopped as by Ctrl-C. */
const ENDS_BY_SERVING = /meshkind serve [^&\n]*\n$/;
const ADDRESS = /^Serving at (\S+)\n/m;
const FROM_README = ['demo', 'shapes.meshkind'];
const TIME_LIMIT_MS = 300_000;

function samplesOf(page) {
  const text = readFileSync(join(repository, page), 'utf8');
  return [...text.matchAll(SAMPLE)].map(({ 1: exemption, 2: language, 3: code, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    isScript: language.startsWith('j'),
    code,
    exemption,
  }));
}

/** Gives what went wrong, if anything did. */
async function run({ isScript, code }) {
  const file = isScript ? 'sample.mjs' : 'sample.sh';
  writeFileSync(file, code);
  const [program, ...args] = isScript ? ['node', file] : ['bash', '-euo', 'pipefail', file];
  // In a process group of its own, so that all that it starts can be stopped.
  const child = spawn(program, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const signalAll = (signal) => {
    try {
      process.kill(-child.pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  let output = '';
  let visit;
  const listen = (chunk) => {
    output += chunk;
    const address = ENDS_BY_SERVING.test(code) && ADDRESS.exec(output)?.[1];
    if (!address) return;
    // A browser would keep the cookie for which the address's token is traded.
    const { origin, searchParams } = new URL(address);
    visit ??= fetch(origin, { headers: { Authorization: `Bearer ${searchParams.get('token')}` } })
      .then(({ status }) => status, String)
      .finally(() => signalAll('SIGINT'));
  };
  child.stdout.on('data', listen);
  child.stderr.on('data', listen);
  const timer = setTimeout(() => signalAll('SIGKILL'), TIME_LIMIT_MS);
  const closed = once(child, 'close');
  const [status, signal] = await once(child, 'exit');
  signalAll('SIGKILL');
  await closed;
  clearTimeout(timer);
  if (ENDS_BY_SERVING.test(code))
    return (await visit) === 200 ? undefined : `${output}\nits page gave ${(await visit) ?? 'no answer'}`;
  return status === 0 ? undefined : `${output}\nit ended with ${signal ?? `status ${status}`}`;
}

async function runPage(page) {
  for (const sample of samplesOf(page)) {
    const { exemption } = sample;
    const start = performance.now();
    const failure = exemption ? undefined : await run(sample);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    if (failure) process.exitCode = 1;
    const verdict = exemption ? `not run: ${exemption}` : `ran in ${seconds} s`;
    console.log(sample.place, failure ? `FAILED\n${sample.code}\n${failure}\n` : verdict);
  }
}

function copyFromReadme(from, to) {
  for (const name of FROM_README) cpSync(join(from, name), join(to, name), { recursive: true });
}

const repository = process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url));
const before = readdirSync('.');

function removeOutputs() {
  for (const name of readdirSync('.')) if (!before.includes(name)) rmSync(name, { recursive: true });
}

const kept = mkdtempSync(join(tmpdir(), 'meshkind-samples-'));
// `serve` keeps labels in the user's data folder.
process.env.XDG_DATA_HOME = join(kept, 'data');
try {
  await runPage('README.md');
  copyFromReadme('.', kept);
  const files = readdirSync(join(repository, 'docs'), { recursive: true });
  for (const page of files.filter((name) => name.endsWith('.md'))) {
    removeOutputs();
    copyFromReadme(kept, '.');
    await runPage(`docs/${page}`);
  }
} finally {
  removeOutputs();
  rmSync(kept, { recursive: true });
}
