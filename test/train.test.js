import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mean } from '../src/base/arrays.js';
import { SHAPES } from '../src/demo/shapes.js';
import { classify, index, setLabels, train } from '../src/index.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { examples } from './support/meshes.js';

test('train takes a library whose meshes are gone, together with folders', async () => {
  const old = exampleFiles(['chair', 'mug'], 4, (label, name) => `old/${label}/${name}`);
  const added = exampleFiles(['mug', 'dog'], 3, (label, name) => `new/${label.toUpperCase()}/${name}`, 10);
  const folder = folderWith({ ...old, ...added });
  const library = join(folder, 'parts.library');
  await index(join(folder, 'old'), library);
  await assert.rejects(train(library), { code: 'BAD_DATASET', message: /no labelled mesh/ });
  await setLabels(
    library,
    Object.keys(old).map((path) => ({ path: join(folder, path), label: path.split('/')[1] })),
  );
  rmSync(join(folder, 'old'), { recursive: true });

  const [{ classes, classCounts }] = (await meshkind(folder, 'train parts.library new -o m --json')).lines;
  assert.deepEqual({ classes, classCounts }, { classes: ['DOG', 'chair', 'mug'], classCounts: [3, 4, 7] });
  await assert.rejects(train(library, { method: 'bof' }), { code: 'BAD_OPTION', message: /only fingerprints/ });
  const before = readFileSync(library);
  assert.notEqual((await meshkind(folder, 'train parts.library -o parts.library')).status, 0);
  assert.deepEqual(readFileSync(library), before);
});

test('with two classes and few examples, strangers get no confident label and own shapes do', async () => {
  const kinds = Object.keys(SHAPES);
  const queries = examples(kinds, 5, 100);
  const sure = { own: [], strangers: [] };
  for (const [place, kind] of kinds.entries()) {
    const known = [kind, kinds[(place + 1) % kinds.length]];
    const { model } = await train(examples(known, place % 2 ? 2 : 8));
    const results = await classify(
      model,
      queries.map(({ mesh }) => mesh),
    );
    for (const [row, { unknown, reason, ranking }] of results.entries()) {
      assert.equal(reason !== undefined, unknown);
      sure[known.includes(queries[row].label) ? 'own' : 'strangers'].push(!unknown && ranking[0].probability >= 0.9);
    }
  }
  assert.ok(mean(sure.strangers) <= 0.05, `${mean(sure.strangers)}`);
  assert.ok(mean(sure.own) >= 0.6, `${mean(sure.own)}`);
});
