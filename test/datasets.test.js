import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { WRITERS } from '../src/demo/writers.js';
import { listDataset } from '../src/node/datasets/dataset.js';
import { listed } from './support/datasets.js';
import { folderWith, meshkind } from './support/files.js';
import { zip } from './support/formats.js';
import { cube, generated } from './support/meshes.js';

const MESHES = ['a.stl', 'sub/b, c.stl', 'sub/é.stl'];
const TABLES = {
  commas: 'path,label,split\na.stl,nut,train\n"sub/b, c.stl",bolt M3,test\nsub/é.stl,nut,val\n',
  'semicolons, a title, empty rows and Windows paths':
    '\ufeffMy parts, 2027;;\r\n;;\r\nFile name;Category;Set\r\nC:\\Users\\me\\set\\a.stl;nut;Training\r\n;;\r\n.\\sub\\b, c.stl; bolt M3 ;TEST\r\nSUB\\É.STL;nut;validation\r\n',
  'tabs and no header': 'a\tnut\ttrain\nb, c.stl\tbolt M3\ttest\nset/sub/e\u0301.stl\tnut\tval',
  'a header in another language':
    'sep=;\nKlasse;Datei;Teil\nnut;a.stl;train\nbolt M3;sub/b, c.stl;test\nnut;sub/é.stl;val\n',
  'more columns':
    'id,notes,Split,Label,Path\r1,"two\nlines",train,nut,a.stl\r2,,test,bolt M3,"sub/b, c.stl"\r3,,val,nut,sub/é.stl\r',
};

for (const [how, text] of Object.entries(TABLES)) {
  test(`a table with ${how} gives the same labels`, async () => {
    assert.deepEqual(await listed(MESHES, { 'labels.csv': text }), {
      rows: ['a.stl nut train', 'sub/b, c.stl bolt M3 test', 'sub/é.stl nut val'],
      strays: [],
      notes: [],
    });
  });
}

test('rows that name no mesh, two meshes or two labels are set aside by name, and unlisted meshes are noted', async () => {
  const text = 'path,label\nx/a.stl,nut\nz/a.stl,nut\nb.stl,nut\nc.stl,nut\nc.stl,bolt\nx/a.stl,Nut\nd.stl,\n';
  const { rows, strays, notes } = await listed(['x/a.stl', 'x/b.stl', 'y/b.stl', 'c.stl', 'd.stl'], { 'l.csv': text });
  assert.deepEqual(rows, ['x/a.stl nut']);
  for (const [k, pattern] of [
    /^z\/a.stl: row 3 .* names no mesh/,
    /^b.stl: row 4 .* could mean/,
    /^c.stl: .* both as "nut" and as "bolt"/,
  ].entries())
    assert.match(strays[k], pattern);
  assert.match(notes[0], /3 of the 5 meshes have no label/);
});

test('a table that could be misread is refused with its cause', async () => {
  const refusals = [
    ['a.stl,nut,steel\n', /several columns/],
    ['path,label\na.stl,nut, hex\n', /row 2 .* more cells/],
    ['path,label\na.stl,"nut\nb.stl,bolt\n', /quotation mark/],
    ['path,label,split\na.stl,nut,holdout\n', /row 2 .* "holdout"/],
    [Buffer.from('path,label\na.stl,écrou\n', 'latin1'), /not UTF-8/],
    ['path,split\na.stl,train\nb.stl,test\n', /no columns/],
    ['', /no columns/],
  ];
  for (const [text, message] of refusals)
    await assert.rejects(listed(MESHES, { 'l.csv': text }), { code: 'BAD_DATASET', message });
});

test('Princeton files work alone or as a pair, and empty parents are no classes', async () => {
  const meshes = ['db/11/m1119/m1119.off', 'db/0/m11/m11.off', 'm7.obj'];
  const train = 'PSB 1\r\n3 2\r\n\r\naircraft 0 0\r\n\r\nbiplane aircraft 1\r\n1119\r\n\r\nchair 0 1\r\n11\r\n';
  assert.deepEqual((await listed(meshes, { 'train.cla': train })).rows, [
    'db/0/m11/m11.off chair',
    'db/11/m1119/m1119.off biplane',
  ]);
  const pair = await listed(meshes, { 'coarse1Train.cla': train, 'coarse1Test.cla': 'PSB 1\n1 2\nchair 0 2\n7\n8\n' });
  assert.deepEqual(pair.rows, [
    'db/0/m11/m11.off chair train',
    'db/11/m1119/m1119.off biplane train',
    'm7.obj chair test',
  ]);
  assert.match(pair.strays[0], /^m8: /);
  await assert.rejects(listed(meshes, { 'a.cla': train.slice(0, -4) }), /0 of the 1 models of chair/);
});

const TAXONOMY = JSON.stringify([
  { synsetId: '03001627', name: 'chair' },
  { synsetId: '03797390', name: 'mug,drinking mug' },
]);

test("both ShapeNetCore layouts take the taxonomy's names, and SHREC'16's files their own", async () => {
  const { rows } = await listed(['03001627/aa/model.obj', '03797390/bb/models/model_normalized.obj'], {
    'set/taxonomy.json': TAXONOMY,
  });
  assert.deepEqual(
    rows.map((row) => row.split(' ')[1]),
    ['chair', 'mug'],
  );
  const header = 'id,synsetId,subSynsetId\n';
  const shrec = await listed(['train/model_000009.obj', 'val/model_000012.obj'], {
    'train.csv': `${header}000009,03001627,1\n`,
    'val.csv': `${header}12,3797390,2\n`,
  });
  assert.deepEqual(shrec.rows, ['train/model_000009.obj 03001627 train', 'val/model_000012.obj 03797390 val']);
});

test('the documented ShapeNet command runs on a miniature', async () => {
  const models = Object.entries({ '03001627': 'chair', '03797390': 'mug' }).flatMap(([synset, kind]) =>
    range(6).map((k) => ({
      synset,
      id: `f${k}`,
      split: ['test', 'val', 'val'][k] ?? 'train',
      mesh: generated(kind, k),
    })),
  );
  const folder = folderWith({
    ...Object.fromEntries(
      models.map(({ synset, id, mesh }) => [`ShapeNetCore.v2/${synset}/${id}/models/model_normalized.obj`, mesh]),
    ),
    'ShapeNetCore.v2/taxonomy.json': TAXONOMY,
    'all.csv': `id,synsetId,subSynsetId,modelId,split\n${models.map(({ synset, id, split }, k) => `${k},${synset},0,${id},${split}\n`).join('')}`,
  });
  const command = 'evaluate ShapeNetCore.v2 --labels all.csv --method aad-cnn --preset paper --test-split val';
  const { status, lines } = await meshkind(
    folder,
    `${command} --network compact --bins 32x8 --epochs 3 --device cpu --json`,
  );
  assert.deepEqual(
    [status, lines[0].classes, lines[0].confusion],
    [
      0,
      ['chair', 'mug'],
      [
        [2, 0],
        [0, 2],
      ],
    ],
  );
});

test('labels that differ in case or spaces are one class, and an empty folder is none', async () => {
  const { rows, notes } = await listed(['Hex nut/a.stl', 'hex  nut /b.stl', 'Hex nut/c.stl'], {
    'set/bolt/photo.png': 'x',
  });
  assert.deepEqual(
    rows.map((row) => row.slice(-7)),
    ['Hex nut', 'Hex nut', 'Hex nut'],
  );
  assert.match(notes.join(' '), /no mesh.*: bolt\..* count as "Hex nut"/);
});

test('a class of one mesh is learned and named, and not scored', async () => {
  const files = Object.entries({ chair: 3, mug: 3, dog: 1 }).flatMap(([kind, count]) =>
    range(count).map((k) => [`set/${kind}/${k}.stl`, generated(kind, k)]),
  );
  const folder = folderWith(Object.fromEntries(files));
  mkdirSync(join(folder, 'set', 'empty'));
  const training = await meshkind(folder, 'train set -o m');
  assert.match(training.stdout + training.stderr, /3 classes[\s\S]*only one example of dog[\s\S]*not classes: empty/);
  const { stderr, lines } = await meshkind(folder, 'evaluate set --json');
  assert.match(stderr, /dog has one mesh/);
  assert.deepEqual([lines[0].meshes, lines[0].unseenClasses[0].label], [6, 'dog']);
});

test('a zipped data set is labelled as its folder would be', async () => {
  const folder = folderWith({
    'a.zip': zip(
      Object.fromEntries(['parts/nut/a.stl', 'parts/bolt/test/b.stl'].map((name) => [name, WRITERS.stl(cube)])),
    ),
  });
  assert.deepEqual(
    (await listDataset(join(folder, 'a.zip'), {})).items.map(({ label, split }) => [label, split]),
    [
      ['bolt', 'test'],
      ['nut', undefined],
    ],
  );
});

test("an archive's name is the class of the meshes at its top, and may be a split", async () => {
  const holding = (...names) => zip(Object.fromEntries(names.map((name) => [name, WRITERS.stl(cube)])));
  const rowsOf = async (files) => (await listed([], files)).rows;
  assert.deepEqual(await rowsOf({ 'set/bolt.zip': holding('a.stl'), 'set/more.zip': holding('nut/b.stl') }), [
    'bolt.zip!/a.stl bolt',
    'more.zip!/nut/b.stl nut',
  ]);
  assert.deepEqual(
    await rowsOf({ 'set/test.zip': holding('nut/a.stl'), 'set/train.zip': holding('train/nut/b.stl') }),
    ['test.zip!/nut/a.stl nut test', 'train.zip!/train/nut/b.stl nut train'],
  );
});

const NESTED = ['Active/Diode/a.stl', 'Active/b.stl', 'Passive/Coil/test/c.stl', 'Passive/Resistor/0402/d.stl'];
const labelsIn = ({ rows }) => rows.map((row) => row.split('.stl ')[1]);

test('nested class folders are pointed out, and depth makes them classes', async () => {
  const flat = await listed(NESTED);
  assert.deepEqual(labelsIn(flat), ['Active', 'Active', 'Passive', 'Passive']);
  assert.match(flat.notes[0], /such as Active\/Diode.* --depth 2 makes 4 classes of these 2/);
  const deep = await listed(NESTED, {}, { depth: 2 });
  assert.deepEqual(labelsIn(deep), ['Active/Diode', 'Active', 'Passive/Coil test', 'Passive/Resistor']);
  const bySplit = await listed(['test/a/x/1.stl', 'train/a/y/2.stl'], {}, { depth: 2 });
  assert.deepEqual(labelsIn(bySplit), ['a/x test', 'a/y train']);
  const vehicles = await listed(['land/car/1.stl', 'land/train/2.stl', 'sea/ship/3.stl'], {}, { depth: 2 });
  assert.deepEqual(labelsIn(vehicles), ['land/car', 'land/train', 'sea/ship']);
  assert.deepEqual((await listed(['a/train/1.stl', 'a/test/2.stl', 'b/train/3.stl'])).notes, []);
  await assert.rejects(listed(NESTED, { 'l.csv': 'a.stl,x\n' }, { depth: 2 }), { code: 'BAD_OPTION' });
});

test('one wrapper folder is no class, unless it is a known one', async () => {
  const wrapped = await listed(['loose.stl', 'pack/bolt/a.stl', 'pack/nut/b.stl']);
  assert.deepEqual(wrapped.rows, ['pack/bolt/a.stl bolt', 'pack/nut/b.stl nut']);
  assert.match(wrapped.notes[0], /folders inside pack/);
  const folder = folderWith({ 'bolt/m3/a.stl': cube, 'bolt/m4/b.stl': cube });
  const { items } = await listDataset(folder, {}, ['Bolt', 'nut']);
  assert.deepEqual(
    items.map(({ label }) => label),
    ['Bolt', 'Bolt'],
  );
});

test('several data sets are one, in which a file counts once and a table labels only those that it names', async () => {
  const names = [
    'old/bolt/a.stl',
    'old/bolt/d.stl',
    'old/nut/b.stl',
    'new/Bolt/m3/a.stl',
    'new/Bolt/m4/c.stl',
    'flat/b.stl',
  ];
  const folder = folderWith({ ...Object.fromEntries(names.map((name) => [name, cube])), 'l.csv': 'b.stl,washer\n' });
  const list = async (roots, options = {}) => {
    const { items } = await listDataset(
      roots.map((root) => `${folder}/${root}`),
      options,
    );
    return items.map(({ path, label }) => `${path.slice(folder.length + 1)} ${label}`);
  };
  const old = ['old/bolt/a.stl bolt', 'old/bolt/d.stl bolt', 'old/nut/b.stl nut'];
  assert.deepEqual(await list(['old', 'new']), [...old, 'new/Bolt/m3/a.stl bolt', 'new/Bolt/m4/c.stl bolt']);
  assert.deepEqual(await list(['old', 'new/../old', 'old']), old);
  assert.deepEqual(await list(['old', 'flat'], { labels: join(folder, 'l.csv') }), ['flat/b.stl washer', ...old]);
});
