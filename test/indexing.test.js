import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import Database from 'libsql';
import { range } from '../src/base/arrays.js';
import { join as joinSolids } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { measureRanks } from '../src/evaluate/retrieval.js';
import { cluster, compare, evaluateRetrieval, index, listLibrary, search, setLabels } from '../src/index.js';
import { fixture, near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { zip } from './support/formats.js';
import { brick, cube, cylinder, examples, generated, mapped, scaled } from './support/meshes.js';
import { compiled } from './support/source-hooks.js';

const KINDS = ['bottle', 'chair', 'dog', 'bookcase'];
const labelsOf = async (library) =>
  Object.fromEntries(
    (await listLibrary(library)).map(({ path, label, missing }) => [basename(path) + (missing ? '?' : ''), label]),
  );

/** A library of three labelled meshes under drive/. */
async function labelled() {
  const folder = folderWith({ 'drive/a.stl': cube, 'drive/b.stl': brick, 'drive/c.stl': cylinder });
  const [drive, library] = [join(folder, 'drive'), join(folder, 'library')];
  await index(drive, library);
  await setLabels(
    library,
    [...'abc'].map((name) => ({ path: join(drive, `${name}.stl`), label: name.toUpperCase() })),
  );
  const move = (from, to) => renameSync(join(folder, from), join(folder, to));
  return { folder, drive, library, move };
}

test('indexing again reads only what changed, and an edited file keeps its label', async () => {
  const { drive, library } = await labelled();
  assert.equal((await index(drive, library)).read, 0);
  writeFileSync(join(drive, 'a.stl'), WRITERS.stl(scaled(cube, 2)));
  const { read, unchanged } = await index(drive, library);
  assert.deepEqual([read, unchanged, await labelsOf(library)], [1, 2, { 'a.stl': 'A', 'b.stl': 'B', 'c.stl': 'C' }]);
});

test('a file is dropped when a folder or an archive that held it is indexed, and not for a like name', async () => {
  const pack = (names) => zip(Object.fromEntries(names.map((name) => [name, WRITERS.stl(scaled(cube, name.length))])));
  const folder = folderWith({ 'a/deep/x.stl': brick, 'ab/y.stl': cylinder, 'p.zip': pack(['in/z.stl', 'w.stl']) });
  const library = join(folder, 'library');
  await index(folder, library);
  for (const name of ['a/deep', 'ab']) rmSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'p.zip'), pack(['w.stl']));
  await index([join(folder, 'a'), join(folder, 'p.zip')], library);
  assert.deepEqual(Object.keys(await labelsOf(library)), ['y.stl', 'w.stl']);
  await assert.rejects(search(folder, cube), { code: 'UNREADABLE' });
});

test('labels follow files that are renamed, swapped or replaced', async () => {
  const { drive, library, move } = await labelled();
  move('drive/a.stl', 'drive/z.stl');
  move('drive/b.stl', 'drive/a.stl');
  move('drive/c.stl', 'drive/b.stl');
  writeFileSync(join(drive, 'c.stl'), WRITERS.stl(generated('mug', 0)));
  await index(drive, library);
  assert.deepEqual(await labelsOf(library), { 'a.stl': 'B', 'b.stl': 'C', 'c.stl': null, 'z.stl': 'A' });
});

test('labels survive a missing drive, and come back with it under any name', async () => {
  const { folder, drive, library, move } = await labelled();
  move('drive', 'elsewhere');
  assert.equal((await index(drive, library)).missing, 3);
  assert.deepEqual(
    [await labelsOf(library), await search(library, cube)],
    [{ 'a.stl?': 'A', 'b.stl?': 'B', 'c.stl?': 'C' }, []],
  );
  assert.equal((await index(join(folder, 'elsewhere'), library)).moved, 3);
  move('elsewhere', 'third');
  await index(join(folder, 'third'), library);
  assert.deepEqual(
    [await labelsOf(library), (await listLibrary(library)).length],
    [{ 'a.stl': 'A', 'b.stl': 'B', 'c.stl': 'C' }, 3],
  );
});

test('labels survive a new fingerprint version', async () => {
  const { drive, library } = await labelled();
  new Database(library).exec("UPDATE meshes SET recipe = 'older', fingerprint = x'00'");
  await assert.rejects(search(library, cube), { code: 'LIBRARY_STALE' });
  assert.equal((await index(drive, library)).read, 3);
  assert.equal((await search(library, cube))[0].label, 'A');
});

test('a killed run loses no label, and goes on from where it was', async () => {
  const { drive, library } = await labelled();
  for (const k of range(600)) writeFileSync(join(drive, `n${k}.stl`), WRITERS.stl(scaled(brick, k + 2)));
  const program = `import { index } from '${compiled('index.js')}';
    await index(process.argv[1], process.argv[2], { jobs: 1, onProgress: ({ done }) => done > 400 && process.kill(process.pid, 'SIGKILL') });`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', program, drive, library]), 'exit');
  const { read, meshes, labelled: count } = await index(drive, library);
  // The kill came after 400 files, in order. The last batch of 16 was not yet taken, and a transaction holds 256 at most.
  assert.ok(read > 0 && read <= 600 - 400 + 16 + 256, `${read} files were read again`);
  assert.deepEqual({ meshes, count }, { meshes: 603, count: 3 });
});

test('a foreign or newer file is refused and left alone', async () => {
  const { folder, drive, library } = await labelled();
  writeFileSync(join(folder, 'notes'), 'x'.repeat(2000));
  new Database(join(folder, 'other.db')).exec('CREATE TABLE mine (a)');
  for (const name of ['notes', 'other.db']) {
    const before = readFileSync(join(folder, name));
    await assert.rejects(index(drive, join(folder, name)), { code: 'NOT_A_LIBRARY' });
    assert.deepEqual(readFileSync(join(folder, name)), before);
  }
  new Database(library).exec('PRAGMA user_version = 99');
  await assert.rejects(search(library, cube), { code: 'LIBRARY_TOO_NEW' });
  await assert.rejects(search(join(folder, 'absent'), cube), { code: 'NOT_FOUND' });
});

test('libraries of schemas 1 and 2 open', async () => {
  for (const name of ['schema-1.library', 'schema-2.library']) {
    const [best] = await search(join(folderWith({ library: fixture(name) }), 'library'), brick);
    assert.deepEqual([basename(best.path), best.label, best.similarity], ['brick.stl', 'brick', 1]);
  }
});

test('a library of schema 1 is migrated by index, and keeps its meshes and labels', async () => {
  const folder = folderWith({ library: fixture('schema-1.library'), 'more/dog.stl': generated('dog', 1) });
  const library = join(folder, 'library');
  const before = await listLibrary(library);
  await index(join(folder, 'more'), library);
  assert.deepEqual(
    (await listLibrary(library)).filter(({ path }) => !path.startsWith(folder)),
    before,
  );
  assert.equal((await search(library, brick))[0].label, 'brick');
  assert.equal(
    new Database(library).prepare('SELECT count(*) AS shapes FROM shapes').get([]).shapes,
    before.length + 1,
  );
});

test("search ranks by compare's similarity, with each hit's size and label", async () => {
  const folder = folderWith({
    ...exampleFiles(KINDS, 4, (label, name) => `set/${label}/${name}`),
    'q.obj': scaled(generated('chair', 2), 0.5),
  });
  await meshkind(folder, 'index set -o lib --folder-labels');
  const { lines } = await meshkind(folder, 'search lib q.obj --top 4 --json');
  assert.deepEqual(
    [lines[0].path, lines.map(({ label }) => label)],
    ['set/chair/chair-2.stl', ['chair', 'chair', 'chair', 'chair']],
  );
  near(lines[0].relativeSize, 2, 1e-4);
  assert.ok(lines[0].similarity <= 1 && lines[0].similarity > lines[3].similarity && lines[3].similarity > 0);
  assert.equal((await compare(join(folder, lines[3].path), join(folder, 'q.obj'))).similarity, lines[3].similarity);
});

test('with parts, a part finds the plate that holds it', async () => {
  const plate = (seed) =>
    joinSolids(KINDS.map((kind, k) => mapped(generated(kind, seed), ([x, y, z]) => [x + 4 * k, y, z])));
  const folder = folderWith({ 'plates/one.stl': plate(1), 'plates/two.stl': plate(2), 'dog.stl': generated('dog', 2) });
  await meshkind(folder, 'index plates -o lib --parts');
  assert.equal((await meshkind(folder, 'search lib dog.stl --parts --json')).lines[0].path, 'plates/two.stl#3');
  assert.deepEqual(
    (await meshkind(folder, 'duplicates plates dog.stl --parts --json')).lines[0].members.map(({ path }) => path),
    ['plates/two.stl#3', 'dog.stl#1'],
  );
});

test('clusters are the kinds, each led by its most typical mesh', async () => {
  const folder = folderWith(exampleFiles(KINDS, 10, (_, name) => `set/${name}`));
  const library = join(folder, 'lib');
  await index(join(folder, 'set'), library);
  const clusters = await cluster(library);
  const kindsOf = ({ members }) => [...new Set(members.map(({ path }) => basename(path).split('-')[0]))].join();
  assert.deepEqual(clusters.map(kindsOf).sort(), KINDS.toSorted());
  for (const { typical, members } of clusters) assert.deepEqual([members[0].path, members[0].similarity], [typical, 1]);
  assert.equal((await meshkind(folder, 'cluster lib --clusters 7 --json')).lines.length, 7);
});

test('retrieval measures match a case worked by hand', () => {
  const found = measureRanks([1, 4, 8]);
  near(Object.values(found), [1, 1 / 3, 2 / 3, (1 + 1 / 2 + 1 / 3) / (2 + 1 / Math.log2(3)), (1 + 2 / 4 + 3 / 8) / 3]);
  assert.equal(measureRanks([2]).nearestNeighbour, 0);
});

test('retrieval leaves the query out, and uses the test split where there is one', async () => {
  const dataset = examples(KINDS, 6).map((example, row) => ({ ...example, split: row % 2 ? 'test' : 'train' }));
  const [split, all] = [await evaluateRetrieval(dataset), await evaluateRetrieval(dataset, { testSplit: 'all' })];
  assert.deepEqual([split.meshes, all.meshes, all.nearestNeighbour], [12, 24, 1]);
  const mixed = dataset.map(({ mesh }, row) => ({ mesh, label: `${row % 6}` }));
  assert.equal((await evaluateRetrieval(mixed)).nearestNeighbour, 0);
});

test('a file keeps the unit that it was indexed with, through a later index, an edit and a move', async () => {
  const folder = folderWith({ 'all/cm.stl': cube, 'all/mm.stl': cube, 'query.stl': brick });
  const [all, library] = [join(folder, 'all'), join(folder, 'a.library')];
  const sidesAfter = async (input, options) => {
    await index(input, library, options);
    const hits = await search(library, join(folder, 'query.stl'));
    return hits.map(({ dimensions }) => Math.round(dimensions[0])).sort((a, b) => a - b);
  };
  await index(join(all, 'cm.stl'), library, { units: 'cm' });
  assert.deepEqual(await sidesAfter(all), [1, 10]);
  writeFileSync(join(all, 'cm.stl'), WRITERS.stl(scaled(cube, 2)));
  assert.deepEqual(await sidesAfter(all), [1, 20]);
  renameSync(join(all, 'cm.stl'), join(all, 'moved.stl'));
  assert.deepEqual(await sidesAfter(all), [1, 20]);
  assert.deepEqual(await sidesAfter(all, { units: 'mm' }), [1, 2]);
});
