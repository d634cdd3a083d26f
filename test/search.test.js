import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { before, test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { join as joined } from '../src/demo/solids.js';
import { index, isSkipped, search } from '../src/index.js';
import { near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { brick, generated, mapped, reordered, scaled, subdivided } from './support/meshes.js';
import { block } from './support/parts.js';

const bracket = (width) => block([60, 40, 8], [{ x: 10, y: 12, width, depth: 8 }]);
const turned = (mesh) => mapped(mesh, ([x, y, z]) => [0.6 * x - 0.8 * y + 7, z, -0.8 * x - 0.6 * y]);
const namesOf = (hits) => hits.map(({ path }) => basename(path));

const folder = folderWith({
  ...exampleFiles(['chair', 'mug', 'bottle'], 6, (label, name) => `set/${label}/${name}`),
  'set/bracket/own.stl': bracket(10),
  'set/bracket/turned.obj': turned(subdivided(bracket(10))),
  'set/bracket/large.stl': scaled(bracket(10), 2),
  'set/bracket/revised.stl': bracket(10.5),
  'inbox/a.stl': generated('mug', 50),
  'inbox/broken.stl': 'solid',
  'inbox/c.stl': generated('chair', 50),
});
const library = join(folder, 'library');
const at = (path) => join(folder, path);
before(() => index(at('set'), library, { folderLabels: true }));

test("hits say how they stand to the query, copies come first, and the query's own file is no hit", async () => {
  symlinkSync(at('set/bracket/own.stl'), at('link.stl'));
  for (const query of ['set/bracket/own.stl', 'link.stl']) {
    const hits = await search(library, at(query), { top: 4 });
    assert.deepEqual(namesOf(hits).slice(0, 3), ['turned.obj', 'large.stl', 'revised.stl']);
    assert.deepEqual(
      hits.map(({ relation }) => relation),
      ['copy', 'variant', 'near', 'different'],
    );
    assert.ok(hits[0].score === 1 && hits.every(({ score }, place) => score <= hits[Math.max(0, place - 1)].score));
    near(hits[0].dimensions, [60, 40, 8], 1e-3);
    near(hits[1].dimensions, [120, 80, 16], 1e-3);
  }
});

test('a copy is the first hit among many sizes of its shape', async () => {
  const sizes = range(40).map((step) => [`sizes/a${step}.stl`, scaled(bracket(10), 1.1 + step / 10)]);
  const cwd = folderWith({
    ...Object.fromEntries(sizes),
    'sizes/z.obj': turned(reordered(bracket(10), seededRandom(1))),
  });
  await index(join(cwd, 'sizes'), join(cwd, 'library'));
  const [{ path, relation }] = await search(join(cwd, 'library'), bracket(10), { top: 1 });
  assert.deepEqual({ name: basename(path), relation }, { name: 'z.obj', relation: 'copy' });
});

test('filters apply before the best hits are cut', async () => {
  const found = (options) => search(library, bracket(10), { top: 3, ...options });
  const labelsOf = async (options) => (await found(options)).map(({ label }) => label);
  assert.deepEqual(await labelsOf({ label: 'Mug' }), ['mug', 'mug', 'mug']);
  assert.deepEqual(await labelsOf({ path: at('set/chair') }), ['chair', 'chair', 'chair']);
  assert.deepEqual(namesOf(await found({ path: ['bot*-2', 'mug_2'] })), ['bottle-2.stl']);
  assert.deepEqual(namesOf(await found({ top: 9, sizeWithin: 0.05 })), ['own.stl', 'turned.obj', 'revised.stl']);
  assert.deepEqual(await found({ label: 'mug', sizeWithin: 0.05 }), []);
  await assert.rejects(found({ sizeWithin: -1 }), { code: 'BAD_OPTION' });
});

test('many queries are answered in order, and a bad one stops no other', async () => {
  const results = await search(library, [at('inbox'), at('absent.stl'), brick], { top: 1 });
  assert.deepEqual(
    results
      .map((result) =>
        isSkipped(result) ? `no ${basename(result.path)}` : `${basename(result.query)} ${result.label}`,
      )
      .slice(0, 4),
    ['a.stl mug', 'no broken.stl', 'c.stl chair', 'no absent.stl'],
  );
  assert.equal(results[4].query, 'mesh 2');
  await assert.rejects(search(library, at('inbox/broken.stl')), { name: 'MeshkindError' });

  const { status, lines } = await meshkind(folder, 'search library inbox --top 1 --size-within 900% --json');
  assert.deepEqual(
    { status, queries: lines.map(({ query }) => query) },
    { status: 3, queries: ['inbox/a.stl', undefined, 'inbox/c.stl'] },
  );
});

test('a hit whose file is gone is still a hit, and a library in inches still has copies', async () => {
  const cwd = folderWith({
    'set/gone.obj': scaled(bracket(10), 1 / 25.4),
    'set/here.stl': scaled(bracket(10), 1 / 25.4),
  });
  await index(join(cwd, 'set'), join(cwd, 'library'), { units: 'in' });
  rmSync(join(cwd, 'set/gone.obj'));
  const warnings = [];
  const hits = await search(join(cwd, 'library'), bracket(10), { onWarning: (message) => warnings.push(message) });
  assert.deepEqual(
    hits.map(({ path, relation }) => `${basename(path)} ${relation}`),
    ['here.stl copy', 'gone.obj null'],
  );
  near(hits[1].dimensions, [60, 40, 8], 1e-3);
  assert.match(warnings.join(), /gone\.obj may be a copy/);
});

test('the command finds plates and their parts, with no line where there is none', async () => {
  const [chair, mug] = ['chair', 'mug'].map((kind) => generated(kind, 1));
  const beside = (mesh, by) => mapped(mesh, ([x, y, z]) => [x + by, y, z]);
  const plate = joined([chair, beside(chair, 5), beside(generated('bottle', 1), 10)]);
  const cwd = folderWith({ 'set/plate.stl': plate, 'set/chair.stl': chair, 'set/mug.stl': mug });
  await meshkind(cwd, 'index set -o library');
  const told = async (args) =>
    (await meshkind(cwd, `search library ${args} --json`)).lines.map(
      ({ query, path, relation, occurrences }) => `${query}: ${path} ${relation} ${occurrences}`,
    );
  assert.deepEqual(await told('set/mug.stl set/chair.stl --containing'), ['set/chair.stl: set/plate.stl contains 2']);
  assert.deepEqual(await told('set/plate.stl --within'), ['set/plate.stl: set/chair.stl within 2']);
  const { status, stdout } = await meshkind(cwd, 'search library set/mug.stl --containing');
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});

test('the command searches by words, with filters, and wants either words or meshes', async () => {
  const { lines } = await meshkind(folder, 'search library --words brackets --path large --json');
  assert.deepEqual(
    lines.map(({ path, named, dimensions }) => ({ name: basename(path), named, dimensions })),
    [{ name: 'large.stl', named: true, dimensions: [120, 80, 16] }],
  );
  for (const args of ['', ' inbox --words mug'])
    assert.equal((await meshkind(folder, `search library${args}`)).status, 2);
});
