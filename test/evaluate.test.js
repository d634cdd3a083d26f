import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pick, range } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { fitAndTest, runSplits } from '../src/evaluate/evaluation.js';
import { computeMetrics } from '../src/evaluate/metrics.js';
import { chooseProtocol, makeSplits } from '../src/evaluate/splits.js';
import { describe, evaluate, train } from '../src/index.js';
import { fixture, near } from './support/check.js';
import { examples } from './support/meshes.js';

test('metrics match scikit-learn', () => {
  const expected = JSON.parse(fixture('sklearn.json')).metrics;
  const actual = computeMetrics(expected.probabilities, expected.truths, [...'abcd']);
  for (const name of ['confusion', 'accuracy', 'balancedAccuracy', 'top2', 'meanRank', 'meanAveragePrecision'])
    near(actual[name], expected[name]);
  for (const name of ['precision', 'recall', 'fScore', 'support'])
    near(
      actual.perClass.map((entry) => entry[name]),
      expected[name],
    );
  near(actual.errorRate, 1 - expected.accuracy);
});

test('calibration error weighs each bin by its meshes', () => {
  // One bin claims 0.9 and is half right; the other claims 0.55 and 1, and is right.
  const { calibrationError } = computeMetrics(
    [
      [0.9, 0.1],
      [0.9, 0.1],
      [0.45, 0.55],
      [0, 1],
    ],
    [0, 1, 1, 1],
    ['a', 'b'],
  );
  near(calibrationError, (2 * 0.4 + 0.45 + 0) / 4);
});

test('folds test each mesh once, evenly by class, and never train on it', () => {
  const items = range(47).map((row) => ({ label: row < 30 ? 'a' : 'b', split: row % 2 ? 'test' : 'train' }));
  const splits = makeSplits(items, chooseProtocol(items, { folds: 5 }), 1);
  assert.deepEqual(
    splits.flatMap((split) => split.test).sort((a, b) => a - b),
    range(47),
  );
  for (const split of splits) {
    assert.equal(split.test.filter((row) => row < 30).length, 6);
    assert.deepEqual(
      [...split.train, ...split.test].sort((a, b) => a - b),
      range(47),
    );
  }
  assert.notDeepEqual(makeSplits(items, chooseProtocol(items, { folds: 5 }), 2), splits);
});

test('each repeat draws its own training meshes for each class', () => {
  const items = range(20).map((row) => ({ label: 'ab'[row % 2] }));
  const splits = makeSplits(items, chooseProtocol(items, { trainPerClass: 3, repeats: 4 }));
  assert.equal(new Set(splits.map((split) => `${split.train}`)).size, 4);
  for (const split of splits)
    assert.equal(
      pick(items, split.train)
        .map(({ label }) => label)
        .sort()
        .join(''),
      'aaabbb',
    );
});

test('labels that mean nothing score near chance, so no test label reaches the fit', async () => {
  const dataset = examples(['chair'], 60).map(({ mesh }, row) => ({ mesh, label: 'abc'[row % 3] }));
  assert.ok((await evaluate(dataset, { folds: 5 })).accuracy < 0.55);
});

test("a data set's own split is used, and classes that training never saw are set apart", async () => {
  const held = examples(['chair', 'mug', 'dog'], 2, 100).map((example) => ({ ...example, split: 'test' }));
  const dataset = [...examples(['chair', 'mug'], 6), ...held];
  const result = await evaluate(dataset, { rotate: true });
  assert.deepEqual(
    [result.meshes, result.classes, result.confusion],
    [
      4,
      ['chair', 'mug'],
      [
        [2, 0],
        [0, 2],
      ],
    ],
  );
  assert.deepEqual(result.unseenClasses, [{ label: 'dog', meshes: 2, unknown: 2 }]);
  const { model } = await train(dataset);
  assert.deepEqual((await evaluate(dataset, { model })).confusion, result.confusion);
  assert.equal((await evaluate(examples(['chair', 'mug'], 6), { model })).seenInTraining, 12);
});

test('the result is the same on any number of cores', async () => {
  const dataset = examples(['chair', 'table', 'bookcase'], 40);
  assert.deepEqual(
    await evaluate(dataset, { jobs: 3, folds: 3, rotate: true, seed: 4 }),
    await evaluate(dataset, { jobs: 1, folds: 3, rotate: true, seed: 4 }),
  );
  assert.deepEqual(await train(dataset, { jobs: 3 }), await train(dataset, { jobs: 1 }));
});

test('folds that share their distances give the very verdicts of separate fits', async () => {
  const labelled = examples(['chair', 'mug', 'table'], 7);
  const described = await describe(labelled.map(({ mesh }) => mesh));
  const meshes = described.map((mesh, row) => ({ ...mesh, label: labelled[row].label }));
  const splits = makeSplits(meshes, chooseProtocol(meshes, { folds: 4 }), 1);
  const trials = await runSplits(meshes, splits, {}, inlineExecutor);
  for (const [place, { train: rows, test: tested }] of splits.entries()) {
    const alone = await fitAndTest({ train: pick(meshes, rows), test: pick(meshes, tested), options: {} });
    assert.deepEqual(trials[place], alone);
  }
});
