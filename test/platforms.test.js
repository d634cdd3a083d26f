import assert from 'node:assert/strict';
import { copyFileSync, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { WRITERS } from '../src/demo/writers.js';
import { index, inspect, listLibrary, openLibrary } from '../src/index.js';
import { availableBytes, totalBytes, usableCores } from '../src/node/machine.js';
import { folderWith, meshkind } from './support/files.js';
import { zip } from './support/formats.js';
import { brick, cube } from './support/meshes.js';
import { snapshot } from './support/tidy.js';

const STAND_IN = fileURLToPath(new URL('support/platform.cjs', import.meta.url));
const MODEL = fileURLToPath(new URL('fixtures/fingerprint-1.meshkind', import.meta.url));
const GB = 2 ** 30;

function on(platform, folder) {
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(STAND_IN)}`;
  return (args) => meshkind(folder, args, { NODE_OPTIONS, PLATFORM: platform });
}

function system(platform, files) {
  const read = (name) => `${files[name] ?? ''}`;
  return { platform, cores: () => 64, freeBytes: () => 100 * GB, totalBytes: () => 256 * GB, read, run: read };
}

test("with Windows' paths, an archive's meshes stay in a library and can be read from it", async () => {
  const archive = zip({ 'inner/a.stl': WRITERS.stl(brick), 'inner/b.stl': WRITERS.stl(cube) });
  const folder = folderWith({ 'set/pack.zip': archive, 'other/c.stl': cube, 'l.csv': 'a.stl,brick\n' });
  const run = on('backslashes', folder);
  await run('index set -o lib --labels l.csv');
  await run('index other -o lib');
  const [{ meshes, labelled, missing }] = (await run('index set -o lib --json')).lines;
  assert.deepEqual({ meshes, labelled, missing }, { meshes: 3, labelled: 1, missing: 0 });
  // From another folder the library gives its own paths, and not those that were typed.
  const { status, lines, stderr } = await on(
    'backslashes',
    join(folder, 'other'),
  )('describe ../lib --descriptor d2 -o d.npy --json');
  assert.equal(status, 0, stderr);
  assert.equal(lines.filter(({ path }) => /pack.zip!.inner.[ab].stl$/.test(path)).length, 2);
});

test('without the right to make symbolic links, sorting makes hard links, or else copies', async () => {
  for (const [platform, names, note] of [
    ['no-symbolic-links', 2, /hard links/],
    ['no-symbolic-links,no-hard-links', 1, /are copied/],
  ]) {
    const folder = folderWith({ 'new/a.stl': brick });
    const run = () => on(platform, folder)(['classify', MODEL, 'new', '--sort-into', 'sorted', '--json']);
    const { status, lines, stderr } = await run();
    assert.equal(status, 0);
    assert.match(stderr, note);
    assert.equal(lstatSync(join(folder, lines[0].target)).nlink, names);
    assert.deepEqual(readFileSync(join(folder, lines[0].target)), readFileSync(join(folder, 'new/a.stl')));
    assert.equal((await run()).lines[0].added, false);
  }
});

test('on a drive with no inode numbers or hard links, subfolders are read, a loop ends, and tidying is undone', async () => {
  const folder = folderWith({ 'set/a.stl': brick, 'set/x/b.stl': cube, 'set/x/y/c.stl': cube });
  symlinkSync('..', join(folder, 'set/x/up'));
  const run = on('no-inodes,no-hard-links', folder);
  assert.deepEqual(
    (await run('inspect set --json')).lines.map(({ path }) => path),
    ['set/a.stl', 'set/x/b.stl', 'set/x/y/c.stl'],
  );
  const before = snapshot(join(folder, 'set/x/y'));
  await run('tidy set --apply');
  assert.equal(existsSync(join(folder, 'set/x/y/c.stl')), false);
  assert.equal((await run('tidy set --undo')).status, 0);
  assert.deepEqual(snapshot(join(folder, 'set/x/y')), before);
});

test("without SQLite's binary, meshes are described with no cache, and a library names the cause", async () => {
  const folder = folderWith({ 'a.stl': brick });
  copyFileSync(new URL('fixtures/schema-2.library', import.meta.url), join(folder, 'old'));
  const run = on('no-sqlite', folder);
  const described = await run('describe a.stl -o a.npy');
  assert.equal(described.status, 0);
  assert.match(described.stderr, /cache .* cannot be used.*SQLite does not load/);
  for (const command of ['index a.stl -o lib', 'inspect old']) {
    const { status, stderr } = await run(command);
    assert.equal(status, 1);
    assert.match(stderr, /SQLite does not load .* install meshkind again/);
  }
});

test('a library is closed when the call is over', { skip: !existsSync('/proc/self/fd') }, async () => {
  const folder = folderWith({ 'a.stl': brick, 'b.stl': cube });
  const library = join(folder, 'lib');
  const isLibraryFile = (name) =>
    existsSync(`/proc/self/fd/${name}`) && readlinkSync(`/proc/self/fd/${name}`).endsWith('/lib');
  const openCount = () => readdirSync('/proc/self/fd').filter(isLibraryFile).length;
  await index(folder, library);
  for (let call = 0; call < 20; call++) await listLibrary(library);
  const opened = await openLibrary(library);
  await opened.search(cube);
  assert.equal(openCount(), 1);
  opened.close();
  assert.equal(openCount(), 0);
});

test("a container's quota limits the cores, at any level and in either version of control groups", () => {
  const nested = {
    '/proc/self/cgroup': '0::/pod/box\n',
    '/sys/fs/cgroup/pod/cpu.max': '250000 100000\n',
    '/sys/fs/cgroup/pod/box/cpu.max': 'max 100000\n',
  };
  assert.equal(usableCores(system('linux', nested)), 3);
  const version1 = (quota) => ({
    '/proc/self/cgroup': '3:cpuset:/docker/1\n2:cpu,cpuacct:/docker/1\n0::/\n',
    '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': quota,
    '/sys/fs/cgroup/cpu/cpu.cfs_period_us': 100000,
  });
  assert.equal(usableCores(system('linux', version1(50000))), 1);
  assert.equal(usableCores(system('linux', version1(-1))), 64);
  assert.equal(usableCores(system('linux', {})), 64);
});

test('memory that holds only cached files is available, in a container and on macOS', () => {
  const version2 = system('linux', {
    '/proc/self/cgroup': '0::/\n',
    '/sys/fs/cgroup/memory.max': 8 * GB,
    '/sys/fs/cgroup/memory.current': 7.5 * GB,
    '/sys/fs/cgroup/memory.stat': `anon ${1.5 * GB}\ninactive_file ${4 * GB}\nactive_file ${2 * GB}\n`,
  });
  assert.deepEqual(
    { total: totalBytes(version2), available: availableBytes(version2) },
    { total: 8 * GB, available: 6.5 * GB },
  );
  const version1 = system('linux', {
    '/proc/self/cgroup': '4:memory:/a\n',
    '/sys/fs/cgroup/memory/memory.limit_in_bytes': '9223372036854771712',
    '/sys/fs/cgroup/memory/a/memory.limit_in_bytes': 4 * GB,
    '/sys/fs/cgroup/memory/a/memory.usage_in_bytes': 4 * GB,
    '/sys/fs/cgroup/memory/a/memory.stat': `inactive_file 1\ntotal_inactive_file ${3 * GB}\n`,
  });
  assert.equal(availableBytes(version1), 3 * GB);
  assert.equal(availableBytes(system('linux', {})), 100 * GB);
  const statistics = [
    'Mach Virtual Memory Statistics: (page size of 16384 bytes)',
    'Pages free:                                4096.',
    'Pages active:                            400000.',
    'Pages purgeable:                          61440.',
    'File-backed pages:                       262144.',
  ].join('\n');
  assert.equal(
    availableBytes({ ...system('darwin', { '/usr/bin/vm_stat': statistics }), freeBytes: () => GB / 16 }),
    5 * GB,
  );
});

test('a Blob or a File is an input, and an archive given as bytes gets a remedy that fits', async () => {
  const bytes = WRITERS.stl(brick);
  const archive = new File([zip({ 'a.stl': bytes })], 'jet.zip');
  const [blob, file, refused] = await inspect([new Blob([bytes]), new File([bytes], 'brick.stl'), archive]);
  assert.deepEqual({ path: blob.path, triangles: blob.triangles }, { path: 'mesh 0', triangles: 12 });
  assert.equal(file.path, 'brick.stl');
  assert.match(refused.error.message, /zip archive.*unpack it/);
  assert.doesNotMatch(refused.error.message, /end its name/);
});
