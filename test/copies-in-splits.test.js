import assert from 'node:assert/strict';
import { test } from 'node:test';
import { groupBy, pick, range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { assignSplits } from '../src/evaluate/holdout.js';
import { makeSplits } from '../src/evaluate/splits.js';
import { audit, classify, describe, evaluate, train } from '../src/index.js';
import { randomRotation } from '../src/mesh/transform.js';
import { groupCopies } from '../src/methods/copy-groups.js';
import { groupedLabels } from '../src/methods/fit.js';
import {
  brick,
  cube,
  examples,
  generated,
  linearlyMapped,
  mapped,
  mirrored,
  scaled,
  sphere,
  subdivided,
} from './support/meshes.js';

const random = seededRandom(13);
const turned = (mesh) => linearlyMapped(mesh, randomRotation(random));

/** Chairs whose labels mean nothing, each in several poses and sizes. */
function meaningless(shapes, poses, classes) {
  return range(shapes).flatMap((shape) =>
    range(poses).map((pose) => ({
      label: `${shape % classes}`,
      mesh: scaled(turned(generated('chair', shape)), 1 + pose),
    })),
  );
}

test('copies are grouped in any pose, size, hand or tessellation, and other shapes are not', async () => {
  const dog = generated('dog', 1);
  const meshes = [
    dog,
    cube,
    turned(dog),
    sphere(12),
    scaled(mirrored(dog), 25.4),
    subdivided(dog),
    generated('dog', 2),
    sphere(20),
    turned(cube),
  ];
  assert.deepEqual(groupCopies(await describe(meshes)), [0, 1, 0, 3, 0, 0, 6, 3, 1]);
});

test('small steps do not chain a family into one group', async () => {
  const bricks = range(400).map((step) => mapped(brick, ([x, y, z]) => [x, y * (1 + 0.0005 * step), z]));
  const sizes = groupBy(groupCopies(await describe(bricks)), Number).map(({ length }) => length);
  assert.ok(Math.max(...sizes) < 120, `${sizes}`);
});

test('no drawn split parts a group, and folds still test every mesh once', () => {
  for (const seed of range(50)) {
    const draw = seededRandom(seed);
    const items = range(60).map(() => ({
      label: 'abc'[Math.floor(3 * draw())],
      copyGroup: Math.floor(40 * draw() ** 2),
    }));
    const groupsOf = (rows) => pick(items, rows).map(({ copyGroup }) => copyGroup);
    const folds = makeSplits(items, { kind: 'folds', folds: 5, repeats: 1 }, seed);
    const draws = makeSplits(items, { kind: 'train-per-class', trainPerClass: 2, repeats: 2 }, seed);
    for (const split of [...folds, ...draws])
      assert.ok(!groupsOf(split.test).some((group) => groupsOf(split.train).includes(group)));
    assert.deepEqual(
      folds.flatMap((split) => split.test).sort((a, b) => a - b),
      range(60),
    );
    for (const split of draws) assert.equal(split.train.length, 6);
    const parts = assignSplits(groupedLabels(items), { train: 0.6, val: 0.2, test: 0.2 }, draw);
    for (const rows of groupBy(range(60), (row) => items[row].copyGroup))
      assert.equal(new Set(pick(parts, rows)).size, 1);
  }
});

test('labels that mean nothing score near chance however often each mesh is saved', async () => {
  const dataset = meaningless(40, 4, 4);
  for (const options of [{ folds: 5 }, { trainPerClass: 6, repeats: 2 }])
    assert.ok((await evaluate(dataset, options)).accuracy < 0.5);
  // With a rank, the fit is the one for large sets.
  for (const options of [{}, { rank: 60 }, { size: 'use' }, { method: 'bof-bayes', restarts: 1, vertices: 200 }]) {
    const { model } = await train(dataset, options);
    assert.ok(model.summary.heldOutAccuracy < 0.5, JSON.stringify(options));
    const [{ ranking }] = await classify(model, generated('chair', 99));
    assert.ok(ranking[0].probability < 0.6);
  }
});

test('audit doubts a wrong label that its own copies vouch for', async () => {
  const wrong = range(4).map(() => ({ label: 'mug', mesh: { ...turned(generated('chair', 50)), name: 'wrong' } }));
  const { findings } = await audit([...examples(['chair', 'mug'], 10), ...wrong]);
  assert.deepEqual(
    findings.map(({ path, suggested }) => `${path} ${suggested}`),
    Array(4).fill('wrong chair'),
  );
});

test("a data set's own split stays, and is scored without its leaks too", async () => {
  const odd = { label: 'mug', mesh: generated('dog', 1) };
  const held = [
    { ...odd, mesh: scaled(turned(odd.mesh), 2) },
    ...examples(['chair'], 1, 90),
    { label: 'chair', mesh: generated('mug', 91) },
  ];
  const result = await evaluate([
    ...examples(['chair', 'mug'], 6),
    odd,
    ...held.map((example) => ({ ...example, split: 'test' })),
  ]);
  assert.equal(result.accuracy, 2 / 3);
  assert.deepEqual(result.leaks, { meshes: 1, accuracyWithout: 0.5 });
});

test('a data set of nothing but copies cannot be scored, says why, and still trains', async () => {
  const dataset = meaningless(2, 3, 2);
  await assert.rejects(evaluate(dataset), { code: 'BAD_DATASET', message: /with its copies/ });
  const { summary } = (await train(dataset)).model;
  assert.equal(summary.heldOutAccuracy, null);
  assert.deepEqual(summary.singleMeshClasses, ['0', '1']);
  const sized = [1, 2, 10, 11].map((size) => ({
    label: size < 5 ? 'small' : 'large',
    mesh: scaled(generated('mug', 1), size),
  }));
  const { model } = await train(sized, { method: 'bof', restarts: 1, vertices: 200, alphabet: 4 });
  assert.equal((await classify(model, scaled(generated('mug', 1), 10.5)))[0].label, 'large');
});
