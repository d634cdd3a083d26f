import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { mean } from '../src/base/arrays.js';
import { SHAPES } from '../src/demo/shapes.js';
import { classify, evaluate, loadModel, saveModel, train } from '../src/index.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { examples } from './support/meshes.js';

const meshesOf = (labelled) => labelled.map(({ mesh }) => mesh);

test('one label a class goes farther with unlabelled meshes, in new meshes and after saving', async () => {
  const kinds = Object.keys(SHAPES);
  const [unlabelled, fresh] = [meshesOf(examples(kinds, 15, 10)), examples(kinds, 10, 100)];
  const accuracyOf = async (model) =>
    mean((await classify(model, meshesOf(fresh))).map(({ label }, row) => label === fresh[row].label));
  const path = join(folderWith(), 'm');
  await saveModel((await train(examples(kinds, 1), { unlabelled })).model, path);
  const together = await accuracyOf(await loadModel(path));
  const alone = await accuracyOf((await train(examples(kinds, 1))).model);
  assert.ok(together > Math.max(alone, 0.98), `${together} against ${alone}`);
});

test('kinds without a label are not swept into those that have one', async () => {
  const unlabelled = meshesOf(examples(['chair', 'mug', 'dog', 'bottle', 'table'], 25, 10));
  const { model } = await train(examples(['chair', 'mug'], 2), { unlabelled });
  const verdicts = (kinds) => classify(model, meshesOf(examples(kinds, 10, 100)));
  const isSure = ({ unknown, ranking }) => !unknown && ranking[0].probability >= 0.9;
  const strangers = await verdicts(['dog', 'bottle', 'table']);
  assert.equal(strangers.filter(isSure).length, 0);
  assert.ok(mean(strangers.map(({ unknown }) => unknown)) > 0.8);
  assert.ok(mean((await verdicts(['chair', 'mug'])).map(isSure)) > 0.7);
});

test('no scored label reaches the fit through the collection', async () => {
  const dataset = examples(['chair'], 60).map(({ mesh }, row) => ({ mesh, label: 'abc'[row % 3] }));
  const { accuracy, calibrationError } = await evaluate(dataset, { folds: 5, unlabelled: true });
  assert.ok(accuracy < 0.55 && calibrationError < 0.25, `${accuracy} ${calibrationError}`);
});

test('the commands say what they saw, and refuse what cannot use it', async () => {
  const folder = folderWith({
    ...exampleFiles(['chair', 'mug'], 3, (label, name) => `set/${label}/${name}`),
    ...exampleFiles(['chair', 'mug'], 2, (_, name) => `pile/${name}`, 10),
    'pile/broken.stl': 'x',
  });
  await meshkind(folder, 'index set -o set.library');
  const training = await meshkind(folder, 'train set --unlabelled pile set.library -o m');
  assert.equal(training.status, 3);
  assert.match(training.stdout, /2 classes from 6 meshes, and 10 unlabelled/);
  assert.match((await meshkind(folder, 'evaluate set --unlabelled')).stdout, /saw the scored shapes, unlabelled/);
  assert.equal((await meshkind(folder, 'evaluate set --unlabelled --json')).lines[0].unlabelled, true);
  for (const args of [
    'train set -o m --method bof --unlabelled pile',
    'evaluate set --unlabelled --model m',
    'evaluate set --unlabelled --retrieval',
  ])
    assert.equal((await meshkind(folder, args)).status, 2, args);
  assert.equal((await meshkind(folder, 'train set -o m --unlabelled absent')).status, 1);
});
