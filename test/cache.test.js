import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { WRITERS } from '../src/demo/writers.js';
import { describe, evaluate } from '../src/index.js';
import { Cache } from '../src/node/store/cache.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { brick, cube } from './support/meshes.js';
import { compiled } from './support/source-hooks.js';

const files = exampleFiles(['chair', 'table'], 20, (label, name) => `set/${label}/${name}`);
const cachedOf = (results) => results.map(({ cached }) => cached);

test('the cache goes by content, and gives the same values', async () => {
  const folder = folderWith({ 'a.stl': cube, 'b.stl': cube });
  const run = async (name) => (await describe(join(folder, name), { cache: join(folder, 'cache') }))[0];
  const [first, copy] = [await run('a.stl'), await run('b.stl')];
  assert.deepEqual([first.cached, copy.cached, copy.values, copy.extents], [false, true, first.values, first.extents]);
  writeFileSync(join(folder, 'a.stl'), WRITERS.stl(brick));
  assert.notDeepEqual((await run('a.stl')).values, first.values);
});

test('a rotated mesh does not take the entry of an upright one', async () => {
  const folder = folderWith(files);
  const run = (options) => evaluate(join(folder, 'set'), { folds: 2, ...options });
  const cache = join(folder, 'cache');
  const [upright, rotated] = [await run({ cache }), await run({ cache, rotate: true })];
  assert.notDeepEqual(rotated, upright);
  assert.deepEqual(rotated, await run({ rotate: true }));
});

test('the cache stays within its size, and keeps what was used last', () => {
  const folder = folderWith();
  const cache = new Cache({ folder, maxBytes: 2 ** 20 });
  for (const key of range(600)) {
    cache.set(`${1000 + key}`, new Int8Array(7000));
    if (key % 10 === 9) cache.flush();
  }
  assert.deepEqual([cache.get('1000'), cache.get('1599')], [undefined, new Int8Array(7000)]);
  assert.ok(statSync(join(folder, readdirSync(folder)[0])).size < 1.3 * 2 ** 20);
});

test('two runs at once share a new cache', async () => {
  const folder = folderWith(files);
  const runs = await Promise.all(['a', 'b'].map((name) => meshkind(folder, `describe set -o ${name}.npy --quiet`)));
  assert.deepEqual(
    runs.map(({ status, stderr }) => [status, stderr]),
    [
      [0, ''],
      [0, ''],
    ],
  );
  assert.deepEqual(readFileSync(join(folder, 'a.npy')), readFileSync(join(folder, 'b.npy')));
  assert.ok(cachedOf((await meshkind(folder, 'describe set -o a.npy --json')).lines).every(Boolean));
});

test('a killed run resumes', async () => {
  const folder = folderWith(files);
  const program = `import { describe } from '${compiled('index.js')}';
    await describe('set', { cache: '.cache', jobs: 1, onProgress: ({ done }) => done >= 10 && process.kill(process.pid, 'SIGKILL') });`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', program], { cwd: folder }), 'exit');
  const cached = cachedOf((await meshkind(folder, 'describe set -o a.npy --json')).lines);
  assert.deepEqual([cached[0], cached[9], cached[39]], [true, true, false]);
});

test('a damaged or unusable cache changes no result', async () => {
  const folder = folderWith({ ...files, blocked: 'a file' });
  const output = async (env) => {
    const run = await meshkind(folder, 'describe set -o a.npy --json --jobs 1', env);
    return { ...run, cached: cachedOf(run.lines), bytes: readFileSync(join(folder, 'a.npy')) };
  };
  const { bytes } = await output();
  const path = join(folder, '.cache', readdirSync(join(folder, '.cache'))[0]);
  for (const [start, end] of [
    [50_000, 50_100],
    [4096, 100_000],
    [0, 100],
  ]) {
    writeFileSync(path, readFileSync(path).fill(85, start, end));
    assert.deepEqual((await output()).bytes, bytes);
    await output();
    assert.ok((await output()).cached.every(Boolean));
  }
  const blocked = await output({ MESHKIND_CACHE: join(folder, 'blocked', 'cache') });
  assert.deepEqual([blocked.status, blocked.bytes], [0, bytes]);
  assert.match(blocked.stderr, /cache .* cannot be used/);
});

test("the usual cache is its owner's alone, even one that was not", {
  skip: process.platform !== 'linux',
}, async () => {
  const cwd = folderWith({ 'a.stl': cube, 'meshkind/descriptors-1.sqlite': '' });
  const [folder, file] = [join(cwd, 'meshkind'), join(cwd, 'meshkind/descriptors-1.sqlite')];
  chmodSync(folder, 0o755);
  await meshkind(cwd, 'describe a.stl -o a.npy', { MESHKIND_CACHE: folder });
  assert.equal(statSync(folder).mode & 0o777, 0o755);
  await meshkind(cwd, 'describe a.stl -o a.npy', { MESHKIND_CACHE: '', XDG_CACHE_HOME: cwd });
  assert.equal(statSync(folder).mode & 0o777, 0o700);
  assert.equal(statSync(file).mode & 0o777, 0o600);
});
