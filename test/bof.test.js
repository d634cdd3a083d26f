import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range, sum } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { classify, evaluate, loadModel, train } from '../src/index.js';
import { kMeans, seedCentres } from '../src/learn/kmeans.js';
import { createMatrix } from '../src/learn/matrix.js';
import { fitNaiveBayes, naiveBayesScores } from '../src/learn/naive-bayes.js';
import { crossValidateSvm, fitSvm, polynomialKernel, svmScores } from '../src/learn/svm.js';
import { countKeyshapes } from '../src/methods/bof/bags.js';
import { encodeModel } from '../src/methods/model-file.js';
import { fixture, near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { examples, generated } from './support/meshes.js';

const recorded = JSON.parse(fixture('sklearn.json'));
const matrixOf = (rows) => createMatrix(rows.length, rows[0].length, Float32Array.from(rows.flat()));
const { counts, labels } = recorded.bags;
const [known, queries] = [counts.slice(0, 35), counts.slice(35)].map(matrixOf);
const KINDS = ['bottle', 'chair', 'person'];

test('k-means matches scikit-learn from the same seeds', () => {
  const { points, seeds, centres, error } = recorded.kMeans;
  const found = kMeans(matrixOf(points), matrixOf(seeds), { tolerance: 0 });
  near([found.centres.data, found.error], [centres.flat(), error], 1e-5);
});

test('seeding finds every distinct point, and no more', () => {
  const points = matrixOf(range(60).map((row) => [row < 57 ? 0 : row]));
  assert.deepEqual([...seedCentres(points, 10, seededRandom(1)).data.sort()], [0, 57, 58, 59]);
});

test('a patch votes for its nearest keyshape, or shares its vote by distance', () => {
  const patches = { points: matrixOf([[0], [0.9], [9]]), owners: Int32Array.of(0, 0, 1), meshes: 2 };
  const centres = matrixOf([[0], [1], [10]]);
  near(countKeyshapes(patches, { centres, softness: 0 }).data, [1, 1, 0, 0, 0, 1]);
  const first = 1 / (1 + Math.exp(-2)) + 1 / (1 + Math.exp(1.6));
  near(countKeyshapes(patches, { centres, softness: 0.5 }).data, [first, 2 - first, 0, 0, 0, 1], 1e-5);
});

test('naive Bayes matches scikit-learn', () => {
  near(naiveBayesScores(fitNaiveBayes(known, labels.slice(0, 35), 3), queries), recorded.bags.bayes, 1e-4);
});

for (const [name, { cost, scores }] of Object.entries(recorded.bags.svm)) {
  test(`the ${name} SVM matches scikit-learn, fitted alone and as a fold`, () => {
    const svm = fitSvm(
      { kernel: polynomialKernel(known, known, name, 30), labels: labels.slice(0, 35), classCount: 3 },
      cost,
    );
    near(svmScores(svm, polynomialKernel(queries, known, name, 30)), scores, 0.01);
    const kernel = polynomialKernel(matrixOf(counts), matrixOf(counts), name, 30);
    near(
      crossValidateSvm({ kernel, labels, classCount: 3 }, [range(45).slice(35)], [cost / 10, cost])[1].slice(35),
      scores,
      0.01,
    );
  });
}

for (const method of ['bof', 'bof-svm', 'bof-bayes']) {
  test(`${method} learns from few or many examples, and its model survives a file`, async () => {
    for (const count of [2, 10]) {
      const { model } = await train(examples(KINDS, count), { method, restarts: 2 });
      assert.deepEqual(await loadModel(await encodeModel(model)), model);
      const results = await classify(
        model,
        KINDS.map((kind) => generated(kind, 40)),
      );
      assert.deepEqual(
        results.map(({ label, nearest }) => [label, nearest[0].label]),
        KINDS.map((kind) => [kind, kind]),
      );
      near(sum(results[0].ranking.map(({ probability }) => probability)), 1);
    }
  });
}

test('the alphabet is the size with the least inner error, on any number of cores', async () => {
  const dataset = examples([...KINDS, 'dog', 'table'], 8);
  const options = { method: 'bof-bayes', alphabet: [30, 2], restarts: 3 };
  const { model } = await train(dataset, { ...options, jobs: 1 });
  const { size, errors } = model.summary.alphabet;
  assert.deepEqual([size, errors.map((entry) => entry.size)], [30, [2, 30]]);
  assert.ok(errors[1].error < errors[0].error);
  assert.deepEqual((await train(dataset, { ...options, jobs: 3 })).model, model);
  assert.equal((await evaluate(dataset, { ...options, folds: 2 })).alphabetErrors.length, 2);
});

test("the paper's preset is literal, and an option overrides it", async () => {
  const { model } = await train(examples(KINDS, 4), { method: 'bof-svm', preset: 'paper', restarts: 1, bins: 20 });
  const { kernel, softness, hellinger, patches } = model.learned.settings;
  assert.deepEqual({ kernel, softness, hellinger }, { kernel: 'linear', softness: 0, hellinger: true });
  assert.deepEqual(patches, {
    epsilon: 0.15,
    bins: 20,
    weighting: 'vertices',
    vertices: 1000,
    proportions: false,
    everyExtremum: true,
  });
  assert.ok(model.learned.tensors.bags.every(Number.isInteger));
});

test('an option of another method, or out of range, is refused', async () => {
  for (const options of [
    { alphabet: 50 },
    { method: 'bof-bayes', cost: 1 },
    { method: 'bof', epsilon: 2 },
    { method: 'bof', alphabet: [] },
  ]) {
    await assert.rejects(train(examples(KINDS, 2), options), { code: 'BAD_OPTION' });
  }
});

test('the commands take the bag-of-keyshapes options, and describe writes a row for each patch', async () => {
  const folder = folderWith(exampleFiles(KINDS, 4, (label, name) => `set/${label}/${name}`));
  const training = await meshkind(
    folder,
    'train set -o m --method bof-svm --alphabet 10,20 --restarts 1 --kernel quadratic -C 2 --epsilon 0.08',
  );
  assert.match(training.stdout, /C is 2\.[\s\S]*alphabet +error[^\n]*\n +10 .*\n +20 /);
  assert.equal((await meshkind(folder, 'classify m set/chair --json')).lines[0].label, 'chair');
  const { lines } = await meshkind(folder, 'describe set/person --descriptor patches --bins 8 -o a.csv --json');
  const [header, ...rows] = readFileSync(join(folder, 'a.csv'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  assert.deepEqual(header.slice(4, 8), ['x', 'y', 'z', 'v0']);
  assert.ok(rows.length === lines.length && rows.length >= 16);
  for (const row of rows) near(sum(row.slice(7).map(Number)), 1, 1e-4);
});

test('a bof model of format 1 opens and classifies', async () => {
  const results = await classify(await loadModel(fixture('bof-1.meshkind')), [
    generated('chair', 77),
    generated('bottle', 77),
  ]);
  assert.deepEqual(
    results.map(({ label }) => label),
    ['chair', 'bottle'],
  );
});

test("a model of release 0.2's paper preset gives the probabilities that it gave there", async () => {
  const results = await classify(
    await loadModel(fixture('bof-paper-1.meshkind')),
    [...KINDS, 'dog'].map((kind) => generated(kind, 77)),
  );
  assert.deepEqual(
    results.map(({ label }) => label),
    [...KINDS, 'person'],
  );
  near(
    results.map(({ ranking }) => ranking[0].probability),
    [0.951587, 0.553495, 0.959891, 0.866406],
    1e-5,
  );
});
