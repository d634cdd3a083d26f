import assert from 'node:assert/strict';
import { test } from 'node:test';
import { box, join, lathe } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { inspect } from '../src/index.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { meshXml, modelXml, step, threeMf } from './support/formats.js';
import { brick, cube, generated, mapped, soup } from './support/meshes.js';

const moved = (mesh, by) => mapped(mesh, ([x, y, z]) => [x + by, y, z]);
const facesOfParts = async (input) => (await inspect(input, { parts: true })).map(({ triangles }) => triangles);
const facesOf = (...meshes) => meshes.map(({ indices }) => indices.length / 3);

test('bodies that stand apart are parts, and pieces that touch are one', async () => {
  const shapes = ['chair', 'mug', 'dog', 'bookcase'].map((kind, k) => moved(generated(kind, 1), 4 * k));
  assert.deepEqual(await facesOfParts(soup(join(shapes))), facesOf(...shapes));
});

test('a cavity belongs to its body, and a peg in the hole of a ring does not', async () => {
  const hollow = join([box([0, 0, 0], [4, 4, 4]), box([0, 0, 1], [1, 1, 1])]);
  assert.deepEqual(await facesOfParts(hollow), [24]);
  const cup = lathe([
    [3, 0],
    [3, 4],
    [2, 4],
    [2, 0.5],
  ]);
  assert.deepEqual(await facesOfParts(join([cup, box([0, 0, 1], [1, 1, 1])])), facesOf(cup, cube));
});

test("a file's own items are its parts, even where they touch", async () => {
  const items = '<item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0.5 0 0"/>';
  assert.deepEqual(await facesOfParts(threeMf(modelXml(`<object id="1">${meshXml(brick)}</object>`, items))), [12, 12]);
  assert.deepEqual(await facesOfParts(Buffer.from(step([brick, moved(cube, 1)]))), [12, 12]);
});

test('parts are named file#part in every command', async () => {
  const plate = (kinds, seed) => WRITERS.stl(join(kinds.map((kind, k) => moved(generated(kind, seed + k), 4 * k))));
  const folder = folderWith({
    'set/mug/plate.stl': plate(['mug', 'mug', 'mug'], 0),
    ...exampleFiles(['chair'], 3, (label, name) => `set/${label}/${name}`),
    'mixed.stl': plate(['chair', 'mug'], 9),
    'labels.csv': 'path,label\nplate.stl#1,a\nplate.stl#2,a\nchair-0,b\nchair-1,b\n',
  });
  const lines = async (command) => (await meshkind(folder, `${command} --json`)).lines;
  assert.equal((await lines('train set -o m --parts'))[0].meshes, 6);
  assert.equal((await lines('evaluate set --parts --folds 3'))[0].meshes, 6);
  assert.equal((await lines('train set -o n --labels labels.csv'))[0].meshes, 4);
  assert.deepEqual(
    (await lines('classify m mixed.stl --parts')).map(({ path, label }) => [path, label]),
    [
      ['mixed.stl#1', 'chair'],
      ['mixed.stl#2', 'mug'],
    ],
  );
  assert.deepEqual(
    (await lines('classify m mixed.stl#2 mixed.stl#3')).map(({ path, label, error }) => [path, label ?? error.code]),
    [
      ['mixed.stl#2', 'mug'],
      ['mixed.stl#3', 'NOT_FOUND'],
    ],
  );
  assert.deepEqual(
    (await lines('describe mixed.stl --parts -o a.npy')).map(({ path }) => path),
    ['mixed.stl#1', 'mixed.stl#2'],
  );
  assert.equal((await lines('describe mixed.stl -o a.npy')).length, 1);
});
