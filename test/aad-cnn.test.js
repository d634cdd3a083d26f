import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { classify, describe, evaluate, exportOnnx, loadModel, train } from '../src/index.js';
import { splitForValidation, standardisation } from '../src/methods/aad-cnn/histograms.js';
import { networkSettings } from '../src/methods/aad-cnn/settings.js';
import { encodeModel } from '../src/methods/model-file.js';
import { fixture, near } from './support/check.js';
import { CLI, exampleFiles, folderWith, meshkind } from './support/files.js';
import { examples, generated } from './support/meshes.js';

const KINDS = ['bookcase', 'bottle', 'person'];
const SIZES = { bins: [30, 7], points: 1000, pairs: 50_000 };
const SMALL = { method: 'aad-cnn', device: 'cpu', batchSize: 16, epochs: 3, ...SIZES };
const unseen = KINDS.map((kind) => generated(kind, 40));
const { model } = await train(examples(KINDS, 8), SMALL);

test('a network learns, and its model survives a file', async () => {
  const { epochs } = model.summary.training;
  assert.ok(epochs.length === 3 && epochs[2].loss < epochs[0].loss / 2);
  assert.deepEqual(await loadModel(await encodeModel(model)), model);
  assert.deepEqual(
    (await classify(model, unseen)).map(({ label, nearest }) => [label, nearest[0].label]),
    KINDS.map((kind) => [kind, kind]),
  );
});

test('two examples a class are enough, and the cores do not change the result', async () => {
  const [one, three] = await Promise.all([1, 3].map((jobs) => train(examples(KINDS, 2), { ...SMALL, jobs })));
  assert.deepEqual(
    (await classify(one.model, unseen)).map(({ label }) => label),
    KINDS,
  );
  assert.deepEqual(one, three);
});

test('a mesh and its copies stay on one side of the validation split', () => {
  const values = range(40).map((mesh) => new Float32Array(10).fill(mesh));
  const { training, validation, rows } = splitForValidation(
    values,
    { labels: range(40).map((mesh) => mesh % 2), classCount: 2, groups: range(40).map((mesh) => mesh % 20) },
    { bins: [2, 1], classCount: 2 },
    0.2,
    seededRandom(1),
  );
  assert.deepEqual(
    [training.labels.length, validation.labels, validation.histograms.map(([mesh]) => mesh)],
    [32 * 5, [0, 0, 1, 1], rows],
  );
  assert.ok(training.histograms.every(([mesh]) => !rows.some((row) => row % 20 === mesh % 20)));
});

test('standardisation leaves a constant bin at 0', () => {
  const found = standardisation([Float32Array.of(1, 0.1, 0), Float32Array.of(5, 0.1, 0)], false);
  near(
    [found['input.mean'], found['input.scale']],
    [
      [3, 0.1, 0],
      [0.5, 0, 0],
    ],
  );
});

test("the paper's preset has the paper's values", () => {
  const settings = networkSettings({ preset: 'paper' });
  const paper = {
    network: 'c',
    l2: 0.005,
    dropout: 0.5,
    smoothing: 0,
    batchSize: 128,
    learningRate: 0.001,
    validation: 0.1,
    rateCuts: 2,
    copies: 4,
    stretch: 0.25,
    literal: true,
  };
  assert.deepEqual({ ...settings, ...paper }, settings);
});

test('the exported network gives the same probabilities from plain histograms', async () => {
  const ort = await import('onnxruntime-node');
  const session = await ort.InferenceSession.create(await exportOnnx(model));
  const histograms = Float32Array.from(
    (await describe(unseen, { descriptor: 'aad', ...SIZES })).flatMap(({ values }) => [...values]),
  );
  const { probabilities } = await session.run({ histograms: new ort.Tensor(histograms, [3, ...SIZES.bins]) });
  const expected = (await classify(model, unseen)).flatMap(({ ranking }) =>
    KINDS.map((kind) => ranking.find(({ label }) => label === kind).probability),
  );
  near(probabilities.data, expected, 1e-5);
  assert.equal(process.env.ORT_DISABLE_TELEMETRY, '1');
});

/** Loaded into the command: kills it once its first checkpoint is in place. */
const KILL_AT_CHECKPOINT = `const files = require('node:fs/promises');
const { rename } = files;
files.rename = async (from, to) => {
  await rename(from, to);
  if (to.endsWith('.checkpoint')) process.kill(process.pid, 'SIGKILL');
};`;

test('a killed training resumes to the very same model', async () => {
  const folder = folderWith({
    ...exampleFiles(KINDS, 4, (label, name) => `set/${label}/${name}`),
    'kill.cjs': KILL_AT_CHECKPOINT,
  });
  const command = (name) =>
    `train set -o ${name} --method aad-cnn --bins 32x8 --points 1000 --batch-size 32 --epochs 3 --device cpu --no-cache`;
  const child = spawn(process.execPath, ['--require', './kill.cjs', CLI, ...command('a').split(' ')], { cwd: folder });
  const [, signal] = await once(child, 'exit');
  assert.equal(signal, 'SIGKILL');
  assert.match((await meshkind(folder, command('a'))).stderr, /Resuming from the checkpoint of epoch 1/);
  await meshkind(folder, command('b'));
  assert.deepEqual(readFileSync(join(folder, 'a')), readFileSync(join(folder, 'b')));
  assert.equal(existsSync(join(folder, 'a.checkpoint')), false);
  assert.equal((await meshkind(folder, 'export a -o a.onnx')).status, 0);
});

test('a checkpoint of another training is not resumed, and another file is not replaced', async () => {
  const folder = folderWith({ notes: 'mine' });
  const checkpoint = join(folder, 'saved');
  const controller = new AbortController();
  const onProgress = ({ epoch }) => epoch === 2 && controller.abort();
  await assert.rejects(train(examples(KINDS, 7), { ...SMALL, checkpoint, onProgress, signal: controller.signal }), {
    name: 'AbortError',
  });
  assert.ok(existsSync(checkpoint));
  assert.deepEqual((await train(examples(KINDS, 8), { ...SMALL, checkpoint })).model, model);
  await assert.rejects(train(examples(KINDS, 2), { ...SMALL, checkpoint: join(folder, 'notes') }), /not a checkpoint/);
});

test('a network that is too large is refused before any mesh is read', async () => {
  await assert.rejects(train(examples(KINDS, 2), { ...SMALL, network: 'a', batchSize: 1e6, onProgress: assert.fail }), {
    code: 'TOO_LARGE',
  });
});

test('evaluate can score the validation split, as the paper does', async () => {
  const held = (split, count) => examples(KINDS, count, 50).map((example) => ({ ...example, split }));
  const result = await evaluate([...examples(KINDS, 4), ...held('val', 2), ...held('test', 1)], {
    ...SMALL,
    testSplit: 'val',
  });
  assert.deepEqual([result.meshes, result.protocol.tested, result.trainings.length], [6, 'val', 1]);
});

test('an aad-cnn model of format 1 opens and classifies', async () => {
  assert.deepEqual(
    (await classify(await loadModel(fixture('aad-cnn-1.meshkind')), unseen)).map(({ label }) => label),
    KINDS,
  );
});
