import assert from 'node:assert/strict';
import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { WRITERS } from '../src/demo/writers.js';
import { saveModel, sortClusters, train } from '../src/index.js';
import { expandInputs } from '../src/node/inputs/expand.js';
import { folderNames, Sorter } from '../src/node/outputs/sorting.js';
import { folderWith, meshkind } from './support/files.js';
import { gltfAt, gltfParts, zip } from './support/formats.js';
import { cube, examples, generated } from './support/meshes.js';

const { model } = await train(
  examples(['chair', 'mug'], 12).map((example) => ({
    ...example,
    label: example.label === 'mug' ? '../mug: big' : 'chair',
  })),
);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

async function inbox() {
  const folder = folderWith({
    'in/a/same.stl': generated('chair', 1),
    'in/b/same.stl': generated('chair', 2),
    'in/cube.stl': cube,
    'in/pack.zip': zip({ 'x/packed.stl': WRITERS.stl(generated('chair', 3)) }),
    'in/m/mug.obj': `mtllib my mug.mtl\n${Buffer.from(WRITERS.obj(generated('mug', 1)))}`,
    'in/m/my mug.mtl': 'newmtl a\nmap_Kd -s 1 1 1 ..\\tex\\a b.png\nbump ../../secret.png\n',
    'in/tex/a b.png': 'picture',
    'secret.png': 'secret',
    'in/seat.gltf': gltfAt('seat.bin', generated('chair', 4)),
    'in/seat.bin': gltfParts(generated('chair', 4)).binary,
    'in/sorted/chair/same.stl': 'mine',
  });
  await saveModel(model, join(folder, 'm'));
  return folder;
}

const SORTED = [
  '_._mug_ big/mug/mesh/mug.obj',
  '_._mug_ big/mug/mesh/my mug.mtl',
  '_._mug_ big/mug/tex/a b.png',
  '_unknown/cube.stl',
  'chair/packed.stl',
  'chair/same (2).stl',
  'chair/same (3).stl',
  'chair/same.stl',
  'chair/seat/seat.bin',
  'chair/seat/seat.gltf',
];

for (const flag of ['', ' --copy']) {
  test(`sorting${flag} brings companions, replaces nothing, and adds nothing the second time`, async () => {
    const folder = await inbox();
    const sorted = join(folder, 'in', 'sorted');
    const run = async (more = '') =>
      (await meshkind(folder, `classify m in --sort-into in/sorted --json${flag}${more}`)).lines;
    const planned = await run(' --dry-run');
    assert.deepEqual(filesIn(sorted), ['chair/same.stl']);
    assert.deepEqual(await run(), planned);
    assert.deepEqual(filesIn(sorted), SORTED);
    assert.deepEqual(
      await run(),
      planned.map((line) => ({ ...line, added: false })),
    );
    assert.deepEqual([filesIn(sorted), readFileSync(join(sorted, 'chair/same.stl'), 'utf8')], [SORTED, 'mine']);
    assert.equal(lstatSync(join(sorted, '_unknown/cube.stl')).isSymbolicLink(), flag === '');
    assert.deepEqual(readFileSync(join(sorted, 'chair/same (3).stl')), readFileSync(join(folder, 'in/b/same.stl')));
    assert.ok(existsSync(join(folder, 'in/cube.stl')));
  });
}

test('every label gets a folder of its own that any system allows', () => {
  const names = [...folderNames(['a/b', 'a:b', 'CON', '..', '_Unknown', 'é'.repeat(300)]).values()];
  assert.deepEqual(names.slice(0, 6), ['_unknown', 'a_b', 'a_b (2)', '_CON', '__', '_Unknown (2)']);
  assert.ok(Buffer.byteLength(names[6]) <= 120);
});

test('namesakes are placed with a few looks each, alone or told apart only by their companions', async (t) => {
  const COUNT = 120;
  const files = range(COUNT).flatMap((row) => [
    [`${1000 + row}/alone.stl`, `solid ${row >> 1}`],
    [`${1000 + row}/model.obj`, 'mtllib model.mtl\n'],
    [`${1000 + row}/model.mtl`, `newmtl ${row >> 1}\n`],
  ]);
  const items = await expandInputs(folderWith(Object.fromEntries(files)));
  const folder = folderWith();
  const expected = range(COUNT).flatMap((row) => {
    const number = row < 2 ? '' : ` (${1 + (row >> 1)})`;
    return [join(folder, `alone${number}.stl`), join(folder, `model${number}/model.obj`)];
  });
  for (const options of [{ dryRun: true }, {}, { copy: true }]) {
    const sorter = new Sorter(options);
    const { mock } = t.mock.method(sorter, 'isTaken');
    const targets = [];
    for (const item of items) targets.push((await sorter.place(item, folder)).target);
    assert.deepEqual(targets, expected);
    assert.ok(mock.callCount() < 10 * items.length, `${mock.callCount()} looks`);
  }
});

test('a second grouping is not mixed into the first, and a file is no folder to sort into', async () => {
  const folder = folderWith({ 'a.stl': cube, 'b.stl': generated('mug', 1) });
  const group = (name, ...files) => ({ name, members: files.map((file) => ({ path: join(folder, file) })) });
  const sorted = join(folder, 'sorted');
  await sortClusters([group('one', 'a.stl')], sorted);
  await sortClusters([group('one', 'a.stl'), group('two', 'b.stl')], sorted);
  await assert.rejects(sortClusters([group('one', 'a.stl', 'b.stl')], sorted), /another grouping, and .*two.b\.stl/);
  assert.deepEqual(filesIn(sorted), ['one/a.stl', 'two/b.stl']);
  await assert.rejects(sortClusters([group('one', 'a.stl')], join(folder, 'b.stl')), /not a folder/);
});
