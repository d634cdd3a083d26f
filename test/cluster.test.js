// The `cluster` command, from a library to folders and to a model.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { distinctGroupNames } from '../src/explore/cluster-names.js';
import { cluster, index, setLabels, sortClusters, train } from '../src/index.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';

const KINDS = ['chair', 'dog', 'mug'];

async function indexed() {
  const folder = folderWith(exampleFiles(KINDS, 5, (_, name) => `meshes/${name}`));
  const library = join(folder, 'lib');
  await index(join(folder, 'meshes'), library);
  return { folder, library };
}

test('groups are named by the words that set them apart, and no two alike', async () => {
  const groups = await cluster((await indexed()).library, { clusters: 3 });
  assert.deepEqual(groups.map(({ name }) => name).sort(), KINDS);
  for (const { name, members } of groups) assert.ok(members.every(({ path }) => basename(path).startsWith(name)));
  const paths = [
    ['a/bolt1.stl', 'a/bolt2.stl'],
    ['a/bolt3.stl', 'a/bolt4.stl'],
    ...[5, 6, 7, 8, 9].map((number) => [`a/${number}.stl`, `a/1${number}.stl`]),
  ];
  assert.deepEqual(distinctGroupNames(paths).slice(0, 3), ['bolt', 'bolt 2', 'cluster 3']);
});

test('identical files stay together, however many groups are asked for', async () => {
  const { folder, library } = await indexed();
  for (const name of ['twin', 'triplet'])
    copyFileSync(join(folder, 'meshes/dog-1.stl'), join(folder, `meshes/${name}.stl`));
  await index(join(folder, 'meshes'), library);
  const warnings = [];
  const groups = await cluster(library, { clusters: 17, onWarning: (message) => warnings.push(message) });
  assert.equal(groups.length, 15);
  assert.deepEqual(
    groups[0].members.map(({ path }) => basename(path)),
    ['dog-1.stl', 'triplet.stl', 'twin.stl'],
  );
  assert.match(warnings.join(), /15 clusters/);
});

test('sorting sums up each folder, adds nothing twice, and goes on past a file that is gone', async () => {
  const { folder, library } = await indexed();
  const planned = await meshkind(folder, 'cluster lib --clusters 3 --sort-into sorted --dry-run');
  assert.deepEqual(
    planned.stdout.trim().split('\n').sort(),
    KINDS.map((kind) => `${join('sorted', kind)}: 5 meshes would be linked`),
  );
  assert.equal(existsSync(join(folder, 'sorted')), false);
  rmSync(join(folder, 'meshes/mug-0.stl'));
  const groups = await cluster(library, { clusters: 3 });
  const mugs = (await sortClusters(groups, join(folder, 'sorted'))).find(({ name }) => name === 'mug');
  assert.deepEqual(
    mugs.skipped.map(({ path }) => basename(path)),
    ['mug-0.stl'],
  );
  assert.deepEqual(readdirSync(mugs.folder), ['mug-1.stl', 'mug-2.stl', 'mug-3.stl', 'mug-4.stl']);
  const again = await sortClusters(groups, join(folder, 'sorted'));
  assert.equal(again.flatMap(({ members }) => members).filter(({ added }) => added).length, 0);
});

test('its CSV trains a model as it is, and a mesh keeps its own label', async () => {
  const { folder, library } = await indexed();
  await setLabels(
    library,
    [0, 1].map((seed) => ({ path: join(folder, `meshes/mug-${seed}.stl`), label: 'cup' })),
  );
  writeFileSync(join(folder, 'groups.csv'), (await meshkind(folder, 'cluster lib --clusters 3 --csv')).stdout);
  const { model } = await train(join(folder, 'meshes'), { labels: join(folder, 'groups.csv') });
  assert.deepEqual(model.classes, ['chair', 'cup', 'dog', 'mug']);
});
