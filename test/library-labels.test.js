import assert from 'node:assert/strict';
import { chmodSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import Database from 'libsql';
import { join as joined } from '../src/demo/solids.js';
import { index, inspect, labelHistory, listLibrary, search, setLabels, undoLabels } from '../src/index.js';
import { fixture } from './support/check.js';
import { folderWith, meshkind } from './support/files.js';
import { workspace } from './support/libraries.js';
import { brick, cylinder, generated, mapped, scaled } from './support/meshes.js';
import { block } from './support/parts.js';

const [chair, mug, bottle] = ['chair', 'mug', 'bottle'].map((kind) => generated(kind, 0));
const taller = (mesh) => mapped(mesh, ([x, y, z]) => [x, y, 1.03 * z]);
const plate = (...parts) => joined(parts.map((part, place) => mapped(part, ([x, y, z]) => [x + 8 * place, y, z])));

async function labelled(files, labels, options) {
  const space = workspace(files, options);
  await space.index();
  await space.label(labels);
  return space;
}

/** A move to another drive makes new files. */
const MOVES = {
  renamed: (space, from, to) => space.move(from, to),
  'copied and deleted': (space, from, to) => {
    cpSync(space.at(from), space.at(to), { recursive: true });
    space.remove(from);
  },
};

for (const [how, move] of Object.entries(MOVES)) {
  test(`identical files keep their own labels when their folder is ${how}`, async () => {
    const space = await labelled({ 'A/x.stl': chair, 'A/y.stl': chair }, { 'A/x.stl': 'keep', 'A/y.stl': 'reject' });
    move(space, 'A', 'B');
    assert.equal((await space.index('B')).moved, 2);
    assert.deepEqual(await space.labels(), { 'B/x.stl': 'keep', 'B/y.stl': 'reject' });
  });

  test(`a folder that is ${how} keeps its label, whatever a copy elsewhere got`, async () => {
    for (const label of ['stool', null]) {
      const space = await labelled({ 'A/x.stl': chair }, { 'A/x.stl': 'chair' });
      space.copy('A/x.stl', 'B/x.stl');
      await space.index('B');
      assert.equal((await space.entries())['B/x.stl'].origin, 'copy');
      await space.label({ 'B/x.stl': label });
      move(space, 'A', 'C');
      await space.index('B');
      await space.index('C');
      assert.deepEqual(await space.labels(), { 'B/x.stl': label, 'C/x.stl': 'chair' });
    }
  });

  test(`a file keeps its label when it is edited and its folder is ${how}`, async () => {
    const space = await labelled({ 'A/x.stl': chair, 'A/y.stl': mug }, { 'A/x.stl': 'chair', 'A/y.stl': 'mug' });
    move(space, 'A', 'B');
    space.save('B/x.stl', taller(chair));
    space.save('B/y.stl', bottle);
    await space.index();
    assert.deepEqual(await space.labels(), { 'A/y.stl?': 'mug', 'B/x.stl': 'chair', 'B/y.stl': null });
  });
}

test('a renamed folder, read under its new name alone, accounts for the files that it has lost', async () => {
  const space = await labelled(
    { 'A/x.stl': chair, 'A/twin.stl': chair, 'A/old/y.stl': mug, 'A/z.stl': bottle, 'C/w.stl': brick },
    { 'A/x.stl': 'chair', 'A/old/y.stl': 'mug', 'C/w.stl': 'brick' },
  );
  space.move('A', 'B');
  for (const path of ['B/x.stl', 'B/old', 'B/z.stl', 'C']) space.remove(path);
  const { removed, unplaced } = await space.index('B');
  assert.deepEqual({ removed, unplaced: unplaced.map(({ label }) => label) }, { removed: 3, unplaced: ['mug'] });
  assert.deepEqual(await space.labels(), { 'A/old/y.stl?': 'mug', 'B/twin.stl': 'chair', 'C/w.stl': 'brick' });
});

test('labels that cannot be told apart are reported, and not guessed', async () => {
  const space = await labelled({ 'A/x.stl': chair, 'A/y.stl': chair }, { 'A/x.stl': 'keep', 'A/y.stl': 'reject' });
  space.copy('A/x.stl', 'B/z.stl');
  space.remove('A');
  assert.equal((await space.index()).unplaced.length, 2);
  assert.deepEqual(await space.labels(), { 'A/x.stl?': 'keep', 'A/y.stl?': 'reject', 'B/z.stl': null });
});

test('a drive that was away has its own labels, though a copy was taken for its file and relabelled', async () => {
  const space = await labelled({ 'A/x.stl': chair }, { 'A/x.stl': 'chair' });
  space.copy('A/x.stl', 'B/x.stl');
  space.move('A', '.away');
  await space.index('B');
  await space.label({ 'B/x.stl': 'stool' });
  space.move('.away', 'A');
  await space.index('A');
  assert.deepEqual(await space.labels(), { 'A/x.stl': 'chair', 'B/x.stl': 'stool' });
});

test('the survivor of two identical files has the label, and a spare that comes back has its own', async () => {
  const files = { 'x.stl': chair, 'y.stl': chair, 'm.stl': mug, 'n.stl': scaled(mug, 2) };
  const space = await labelled(files, { 'x.stl': 'chair', 'n.stl': 'mug' });
  for (const name of ['x.stl', 'n.stl']) space.move(name, `.hidden/${name}`);
  await space.index();
  assert.deepEqual(await space.labels(), { 'y.stl': 'chair', 'm.stl': null, 'n.stl?': 'mug' });
  await space.label({ 'y.stl': 'stool' });
  for (const name of ['x.stl', 'n.stl']) space.move(`.hidden/${name}`, name);
  await space.index();
  assert.deepEqual(await space.labels(), { 'x.stl': 'chair', 'y.stl': 'stool', 'm.stl': null, 'n.stl': 'mug' });
});

test('a survivor in another project, or one whose label was cleared, gets none', async () => {
  const files = { 'A/x.stl': chair, 'A/y.stl': chair, 'B/x.stl': chair };
  const space = await labelled(files, { 'A/x.stl': 'chair', 'A/y.stl': 'chair' });
  await space.label({ 'A/y.stl': null });
  space.remove('A/x.stl');
  await space.index('A');
  await space.index('B');
  assert.deepEqual(await space.labels(), { 'A/x.stl?': 'chair', 'A/y.stl': null, 'B/x.stl': null });
});

test('an edited file keeps its label beside copies of its old version, and when the edit is reverted', async () => {
  const space = await labelled({ 'x.stl': chair, 'old.stl': chair }, { 'x.stl': 'chair' });
  space.copy('x.stl', 'backup.stl');
  space.save('x.stl', taller(chair));
  const { added, moved, changed } = await space.index();
  assert.deepEqual({ added, moved, changed }, { added: 1, moved: 0, changed: 1 });
  assert.deepEqual(await space.labels(), { 'x.stl': 'chair', 'old.stl': null, 'backup.stl': 'chair' });
  await space.label({ 'x.stl': 'stool' });
  space.save('x.stl', chair);
  await space.index();
  assert.equal((await space.labels())['x.stl'], 'stool');
});

test('a revised part keeps its label, even after a time in which its file was broken', async () => {
  const bracket = (pockets) => block([60, 40, 3], pockets);
  const space = await labelled({ 'x.stl': bracket([]) }, { 'x.stl': 'bracket' });
  writeFileSync(space.at('x.stl'), 'solid');
  await space.index();
  space.save('x.stl', bracket([{ x: 10, y: 10, width: 8, depth: 3 }]));
  await space.index();
  assert.deepEqual(await space.labels(), { 'x.stl': 'bracket' });
});

test('an unrelated shape under an old name gets no label, and neither do its copies', async () => {
  for (const isIndexedBetween of [true, false]) {
    const space = await labelled({ 'A/x.stl': chair }, { 'A/x.stl': 'chair' });
    space.remove('A/x.stl');
    if (isIndexedBetween) await space.index();
    space.save('A/x.stl', mug);
    assert.deepEqual((await space.index()).unplaced, [{ path: space.at('A/x.stl'), label: 'chair' }]);
    space.save('B/cup.stl', mug);
    await space.index();
    assert.deepEqual(await space.labels(), { 'A/x.stl': null, 'A/x.stl?': 'chair', 'B/cup.stl': null });
    space.save('B/found.stl', chair);
    await space.index();
    assert.deepEqual(await space.labels(), { 'A/x.stl': null, 'B/cup.stl': null, 'B/found.stl': 'chair' });
  }
});

test('an unplaced label can be cleared though another shape has its path', async () => {
  const space = await labelled({ 'x.stl': chair }, { 'x.stl': 'chair' });
  space.save('x.stl', mug);
  await space.index();
  await space.label({ 'x.stl': 'mug' });
  await space.label({ 'x.stl': null });
  assert.deepEqual(await space.labels(), { 'x.stl': null, 'x.stl?': 'chair' });
  await space.label({ 'x.stl': null });
  assert.deepEqual(await space.labels(), { 'x.stl': null });
});

test("a plate's parts keep their labels when one is edited, added or replaced", async () => {
  const labels = { 'p.stl#1': 'left', 'p.stl#2': 'right', 'p.stl#3': 'mug', 'p.stl#4': 'chair' };
  const space = await labelled({ 'p.stl': plate(brick, brick, mug, chair) }, labels, { parts: true });
  const labelsAfter = async (...parts) => {
    space.save('p.stl', plate(...parts));
    await space.index();
    return Object.values(await space.entries()).flatMap(({ label, missing }) => (missing ? [] : [label]));
  };
  assert.deepEqual(await labelsAfter(brick, brick, taller(mug), chair), ['left', 'right', 'mug', 'chair']);
  assert.deepEqual(await labelsAfter(chair, bottle, brick, brick, mug), ['chair', null, 'left', 'right', 'mug']);
  assert.deepEqual(await labelsAfter(chair, bottle, taller(brick), brick, cylinder), [
    'chair',
    null,
    'left',
    'right',
    null,
  ]);
});

test('labels of whole files and of parts outlast a reading of the other kind', async () => {
  const space = await labelled({ 'p.stl': plate(mug, chair) }, { 'p.stl#2': 'chair' }, { parts: true });
  await index(space.folder, space.library);
  assert.deepEqual(await space.labels(), { 'p.stl': null, 'p.stl#2?': 'chair' });
  await space.index();
  assert.deepEqual(await space.labels(), { 'p.stl#1': null, 'p.stl#2': 'chair' });
});

test('a folder has one set of labels, through a link or by its real path', async () => {
  const space = workspace({ 'real/x.stl': chair, 'other/y.stl': mug });
  symlinkSync(space.at('real'), space.at('link'));
  symlinkSync(space.at('real'), space.at('other/inner'));
  await space.index('link');
  await space.label({ 'link/x.stl': 'chair' });
  assert.equal((await space.index('real')).read, 0);
  await space.label({ 'real/x.stl': 'stool' });
  await space.index('other');
  assert.deepEqual(await space.labels(), { 'other/y.stl': null, 'link/x.stl': 'stool' });
});

test('index says what was added, moved, changed and removed', async () => {
  const space = await labelled({ 'a.stl': chair, 'b.stl': mug, 'c.stl': bottle }, { 'c.stl': 'bottle' });
  space.move('a.stl', 'z.stl');
  space.save('b.stl', taller(mug));
  space.remove('c.stl');
  space.save('d.stl', brick);
  const { stdout } = await meshkind(space.folder, ['index', space.folder, '-o', space.library]);
  assert.deepEqual(stdout.replaceAll(`${space.folder}/`, '').split('\n').slice(1, -1), [
    ...['Added 1 mesh:', '  d.stl', 'Moved 1 mesh:', '  a.stl -> z.stl', 'Changed 1 mesh:', '  b.stl'],
    ...['Removed 1 mesh:', '  c.stl', 'Could not place 1 label. Each is kept in case its mesh comes back:'],
    '  c.stl  "bottle"',
  ]);
  await space.label({ 'c.stl': null });
  const { changes, unplaced, missing } = await space.index();
  assert.deepEqual({ changes, unplaced, missing }, { changes: [], unplaced: [], missing: 0 });
});

test('every change is recorded with its origin, and can be taken back after its mesh has moved', async () => {
  const space = workspace({ 'chair/x.stl': chair, 'mug/y.stl': mug }, { folderLabels: true });
  await space.index();
  await setLabels(space.library, [{ path: space.at('chair/x.stl'), label: 'stool', origin: 'accepted' }]);
  await space.label({ 'mug/y.stl': 'cup' });
  space.move('chair/x.stl', 'chair/z.stl');
  await space.index();
  const told = ({ labels }) =>
    labels.map(({ path, label, origin, replaced }) => `${relative(space.folder, path)} ${replaced} ${label} ${origin}`);
  assert.deepEqual((await labelHistory(space.library)).map(told), [
    ['mug/y.stl mug cup typed'],
    ['chair/z.stl chair stool accepted'],
    ['chair/z.stl null chair folder', 'mug/y.stl null mug folder'],
  ]);

  const undo = await undoLabels(space.library, { paths: [space.at('chair')] });
  assert.deepEqual(told(undo), ['chair/z.stl stool chair folder']);
  await undoLabels(space.library, { change: 1 });
  assert.deepEqual(await space.labels(), { 'chair/z.stl': null, 'mug/y.stl': 'cup' });
  await undoLabels(space.library, { change: undo.change + 1 });
  assert.deepEqual(await space.labels(), { 'chair/z.stl': 'chair', 'mug/y.stl': 'cup' });
  for (const isLeft of [true, true, false]) assert.equal((await undoLabels(space.library)) !== null, isLeft);
  assert.deepEqual(await space.labels(), { 'chair/z.stl': null, 'mug/y.stl': null });
  await assert.rejects(undoLabels(space.library, { change: 99 }), { code: 'NOT_FOUND' });
});

test('a change whose effect is already gone has nothing to take back', async () => {
  const space = workspace({ 'chair/x.stl': chair, 'mug/y.stl': mug }, { folderLabels: true });
  await space.index();
  await space.label({ 'chair/x.stl': 'chair' });
  await space.label({ 'chair/x.stl': null });
  await space.index();
  assert.equal(await undoLabels(space.library, { change: 2 }), null);
});

test("a search's label matches in any case of any script, and is no pattern", async () => {
  const space = await labelled({ 'x.stl': chair, 'y.stl': mug }, { 'x.stl': 'Écrou [M3]*', 'y.stl': 'Гайка' });
  const found = async (label) => (await search(space.library, brick, { label })).map((hit) => hit.label);
  assert.deepEqual(await found('e\u0301crou  [m3]*'), ['Écrou [M3]*']);
  assert.deepEqual(await found('ГАЙКА'), ['Гайка']);
  assert.deepEqual(await found(['*', '?????']), []);
});

test("a number in a file's name makes no library of parts", async () => {
  for (const parts of [false, true]) {
    const space = workspace({ 'screw #4-40.stl': brick }, { parts });
    await space.index();
    assert.equal((await inspect(space.library))[0].parts, parts);
  }
});

test('the labels command sets, lists and undoes', async () => {
  const cwd = folderWith({ 'set/a/x.stl': chair, 'set/a/y.stl': mug, 'set/b.stl': brick });
  const labels = async (args = '') => meshkind(cwd, `labels lib --json ${args}`.trim());
  await meshkind(cwd, 'index set -o lib');
  await labels('set/a --set thing');
  await labels('set/a/y.stl --clear');
  assert.deepEqual((await labels()).lines, [{ path: 'set/a/x.stl', label: 'thing', origin: 'typed', missing: false }]);
  assert.equal((await labels('--undo')).lines[0].labels[0].label, 'thing');
  assert.equal((await labels('--history')).lines.length, 3);
  assert.equal((await labels('--set everything')).status, 2);
  assert.equal((await labels('set/typo --set thing')).status, 1);
});

/** The library of schema 2, with its labelled brick under each of these paths. */
function oldLibrary(cwd, rows, more = '') {
  const library = join(cwd, 'old.library');
  writeFileSync(library, fixture('schema-2.library'));
  const database = new Database(library);
  const insert = database.prepare(`
    INSERT INTO meshes SELECT ?1, ?1, ?1, stamp, hash, ?2, NULL, ?3, recipe, extents, fingerprint
    FROM meshes WHERE path = '/tmp/meshes/brick.stl'`);
  for (const { path, label, missing = 0 } of rows) insert.run([join(cwd, path), label, missing]);
  database.exec(`DELETE FROM meshes WHERE path GLOB '/tmp/meshes/*'; ${more}`);
  database.close();
  return library;
}

test('a migration keeps missing labels, and joins the labels of a link with those of its folder', async () => {
  const cwd = folderWith({ 'real/a.stl': brick, 'real/b.stl': brick, 'real/c.stl': brick });
  symlinkSync(join(cwd, 'real'), join(cwd, 'link'));
  const library = oldLibrary(cwd, [
    { path: 'link/a.stl', label: 'only linked' },
    { path: 'link/b.stl', label: 'linked' },
    { path: 'real/b.stl', label: null },
    { path: 'link/c.stl', label: 'other' },
    { path: 'real/c.stl', label: 'real' },
    { path: 'real/gone.stl', label: 'gone', missing: 1 },
  ]);
  await index(join(cwd, 'real'), library);
  assert.deepEqual(
    (await listLibrary(library)).map(({ label, missing }) => `${label}${missing ? '?' : ''}`),
    ['only linked', 'linked', 'real', 'other?', 'gone?'],
  );
});

test('a label that an old library only remembered still finds its content', async () => {
  const cwd = folderWith({ 'new/found.stl': brick });
  const library = oldLibrary(cwd, []);
  await index(join(cwd, 'new'), library);
  assert.equal((await listLibrary(library))[0].label, 'brick');
});

test('an old library is read without being changed, and migrated when a label is set', async () => {
  for (const name of ['schema-1.library', 'schema-2.library']) {
    const library = join(folderWith({ library: fixture(name) }), 'library');
    chmodSync(library, 0o444);
    assert.equal((await search(library, brick))[0].label, 'brick');
    assert.deepEqual(await labelHistory(library), []);
    const [{ path }] = await listLibrary(library);
    assert.deepEqual(readFileSync(library), fixture(name));
    chmodSync(library, 0o644);
    await setLabels(library, [{ path, label: 'block' }]);
    await undoLabels(library);
    assert.equal((await search(library, brick))[0].label, 'brick');
  }
});
