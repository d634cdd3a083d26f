import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { range } from '../src/base/arrays.js';
import { CLI, exampleFiles, folderWith, meshkind } from './support/files.js';
import { cube } from './support/meshes.js';

const hasShell = process.platform !== 'win32';

const TIME_LIMIT = 9999;

/**
 * Loaded into every process: makes the reader of a file die or hang, by the file's name. A reader that hangs tells the
 * command, whose time limit then runs out, so that no other file meets the limit on a slow machine.
 */
const SABOTAGE = `const fs = require('node:fs');
const { openSync } = fs;
const { setTimeout: wait } = globalThis;
let runOut;
globalThis.setTimeout = (callback, delay, ...rest) => {
  if (delay === ${1000 * TIME_LIMIT}) runOut = () => callback(...rest);
  return wait(callback, delay, ...rest);
};
process.on('SIGUSR2', () => runOut());
fs.openSync = (path, ...rest) => {
  if (/crash.stl$/.test(path)) process.kill(process.pid, 'SIGKILL');
  if (/hang.stl$/.test(path)) {
    process.kill(process.ppid, 'SIGUSR2');
    for (;;);
  }
  return openSync(path, ...rest);
};`;

test('a file that kills or hangs its reader costs that file alone', { skip: !hasShell }, async () => {
  const names = range(30).map((k) => ({ 3: '03-crash.stl', 17: '17-hang.stl' })[k] ?? `${`${k}`.padStart(2, '0')}.stl`);
  const folder = folderWith({
    'sabotage.cjs': SABOTAGE,
    ...Object.fromEntries(names.map((name) => [`set/${name}`, cube])),
  });
  const { status, lines } = await meshkind(folder, `inspect set --json --jobs 1 --time-limit ${TIME_LIMIT}`, {
    NODE_OPTIONS: '--require ./sabotage.cjs',
  });
  assert.equal(status, 3);
  assert.deepEqual(
    lines.map(({ path }) => path),
    names.map((name) => `set/${name}`),
  );
  assert.deepEqual(
    lines.flatMap(({ error }) => error?.message.match(/SIGKILL|gave up after \d+ s/) ?? []),
    ['SIGKILL', `gave up after ${TIME_LIMIT} s`],
  );
});

test('a file past the size limit, a broken link and a looping link are each named', async () => {
  const folder = folderWith({ 'huge.stl': '', 'ok.stl': cube });
  truncateSync(join(folder, 'huge.stl'), 2 ** 33 + 1);
  symlinkSync('nowhere', join(folder, 'broken.obj'));
  symlinkSync('loop.obj', join(folder, 'loop.obj'));
  assert.deepEqual(
    (await meshkind(folder, 'describe . -o a.npy --json')).lines.map(({ error }) => error?.code),
    ['NOT_FOUND', 'TOO_LARGE', 'UNREADABLE', undefined],
  );
});

test('a disk that fills in mid-write leaves the earlier model whole', { skip: !hasShell }, async () => {
  const folder = folderWith(exampleFiles(['chair', 'mug'], 6, (label, name) => `set/${label}/${name}`));
  await meshkind(folder, 'train set -o m --no-cache');
  const before = readFileSync(join(folder, 'm'));
  const limited = [
    '-c',
    'trap "" XFSZ; ulimit -f 40; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    'train',
    'set',
    '-o',
    'm',
    '--seed',
    '1',
  ];
  await assert.rejects(
    promisify(execFile)('sh', limited, { cwd: folder, env: { ...process.env, MESHKIND_CACHE: '.cache' } }),
    { code: 1, stderr: /cannot write m: / },
  );
  assert.deepEqual([readFileSync(join(folder, 'm')), readdirSync(folder).sort()], [before, ['.cache', 'm', 'set']]);
});

test('files that claim too much are refused within a cap on memory', {
  skip: process.platform !== 'linux',
}, async () => {
  const count = (triangles) => Buffer.concat([Buffer.alloc(80), Buffer.from(Uint32Array.of(triangles).buffer)]);
  const zeros = gzipSync(Buffer.alloc(2 ** 26));
  const folder = folderWith({
    'bomb.obj.gz': Buffer.concat(range(30).map(() => zeros)),
    'header.stl': count(4e9),
    'many.stl': count(31e6),
    'ok.stl': cube,
  });
  truncateSync(join(folder, 'many.stl'), 84 + 50 * 31e6);
  const capped = [
    '-c',
    'ulimit -d 700000; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    'inspect',
    '.',
    '--json',
    '--jobs',
    '1',
  ];
  const { stdout } = await promisify(execFile)('sh', capped, { cwd: folder }).catch((error) => error);
  assert.deepEqual(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).error?.code),
    ['TOO_LARGE', 'TRUNCATED', 'TOO_LARGE', undefined],
  );
});
