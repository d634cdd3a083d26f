import assert from 'node:assert/strict';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { WRITERS } from '../src/demo/writers.js';
import { index, setLabels } from '../src/index.js';
import { hostFor } from '../src/node/run/host.js';
import { openDatabase } from '../src/node/store/library/database.js';
import { LibraryRanker } from '../src/node/store/library/ranker.js';
import { searchWords } from '../src/node/store/library/search-words.js';
import { WordIndex } from '../src/node/store/library/word-index.js';
import { fixture } from './support/check.js';
import { folderWith } from './support/files.js';
import { brick, cube, cylinder, examples } from './support/meshes.js';

async function opened(t, path) {
  const database = await openDatabase(path, false);
  t.after(() => database.close());
  const library = { database, words: new WordIndex(database), ranker: new LibraryRanker(database, path) };
  const search = (text, options) => searchWords(library, text, { top: 10, ...options }, hostFor({}));
  const named = async (text) => (await search(text)).filter((hit) => hit.named).map((hit) => basename(hit.path));
  return { database, search, named };
}

async function indexed(t, files) {
  const home = folderWith(Object.fromEntries(Object.entries(files).map(([name, mesh]) => [`above/all/${name}`, mesh])));
  const [folder, path] = [join(home, 'above/all'), join(home, 'library')];
  await index(folder, path);
  return { folder, path, ...(await opened(t, path)) };
}

test('the names of files, folders, parts and labels are searched, and not the folders above', async (t) => {
  const { folder, path, named } = await indexed(t, {
    'FanDucts/7.stl': cube,
    'fän-duct_v2.stl': brick,
    'plate.obj': `o fan duct\n${Buffer.from(WRITERS.obj(cylinder))}`,
    'fan/mount.stl': cylinder,
  });
  assert.deepEqual(await named('Fan ducts'), ['fän-duct_v2.stl', 'plate.obj', '7.stl']);
  assert.deepEqual(await named('fan mount'), ['mount.stl']);
  assert.deepEqual(await named('above'), []);
  assert.deepEqual(await named('stl'), []);
  await setLabels(path, [{ path: join(folder, 'fan/mount.stl'), label: 'Bracket' }]);
  assert.deepEqual(await named('brackets'), ['mount.stl']);
});

test('an open library follows labels, moves and deletions', async (t) => {
  const { folder, path, named, database } = await indexed(t, {
    'lid.stl': cube,
    'box.stl': brick,
    'can.stl': cylinder,
  });
  for (const label of ['crate', 'chest']) {
    await setLabels(path, [{ path: join(folder, 'box.stl'), label: label }]);
    assert.deepEqual(await named(label), ['box.stl']);
  }
  assert.deepEqual(await named('crate'), []);
  renameSync(join(folder, 'box.stl'), join(folder, 'case.stl'));
  rmSync(join(folder, 'lid.stl'));
  await index(folder, path);
  for (const text of ['box', 'lid']) assert.deepEqual(await named(text), []);
  for (const text of ['chest', 'case']) assert.deepEqual(await named(text), ['case.stl']);
  assert.equal(database.prepare('SELECT 1 FROM word_rows').all([]).length, 2);
});

test('what a user types is never syntax', async (t) => {
  const { search, named } = await indexed(t, { 'nut and bolt.stl': cube, 'nut.stl': brick });
  for (const text of [
    '"bolt',
    'bolt*',
    '-bolt',
    '(bolt',
    '^bolt',
    "bolt'; --",
    'nut AND bolt',
    '{nut}: bolt',
    'bolt\0',
  ])
    assert.deepEqual(await named(text), ['nut and bolt.stl'], text);
  for (const text of ['nut OR bolt', 'nut NOT bolt', 'NEAR(nut bolt)', 'file:nut'])
    assert.deepEqual(await search(text), [], text);
  for (const text of ['', ' *"', 'nut '.repeat(101)]) await assert.rejects(search(text), { code: 'BAD_OPTION' });
});

test('unnamed meshes that look like those found follow them, and those called something else do not', async (t) => {
  const meshes = examples(['chair', 'mug', 'person', 'bottle'], 8);
  const names = meshes.map(({ label }, at) => `${at % 4 === 0 ? label : 'acme'}_${100 + at}.stl`);
  const chairs = names.filter((_, at) => meshes[at].label === 'chair');
  const { folder, path, search } = await indexed(
    t,
    Object.fromEntries(names.map((name, at) => [name, meshes[at].mesh])),
  );
  const hits = await search('chairs', { top: 8 });
  assert.deepEqual(hits.map((hit) => basename(hit.path)).sort(), chairs.toSorted());
  for (const [at, { path: found, named, score }] of hits.entries()) {
    assert.equal(named, basename(found).startsWith('chair'));
    assert.ok(score > 0 && score <= (hits[at - 1]?.score ?? 1));
  }
  const last = hits.at(-1);
  const only = await search('chair', { filter: { sql: 'path = ?', parameters: [last.key] } });
  assert.deepEqual(
    only.map(({ key }) => key),
    [last.key],
  );
  await setLabels(path, [{ path: join(folder, basename(last.path)), label: 'throne' }]);
  assert.ok((await search('chair')).every(({ key }) => key !== last.key));
});

for (const name of ['schema-1.library', 'schema-2.library'])
  test(`${name} is searched as it is, and not written to`, async (t) => {
    const path = join(folderWith({ library: fixture(name) }), 'library');
    const { database, search } = await opened(t, path);
    const [row] = database.prepare('SELECT path, label FROM meshes WHERE label NOT NULL AND NOT missing').all([]);
    assert.ok((await search(row.label)).some(({ key, named }) => key === row.path && named));
    assert.ok(readFileSync(path).equals(Buffer.from(fixture(name))));
  });
