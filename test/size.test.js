import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { lathe } from '../src/demo/solids.js';
import { classify, evaluate, train } from '../src/index.js';
import { folderWith, meshkind } from './support/files.js';
import { examples, generated, scaled } from './support/meshes.js';

const KINDS = ['chair', 'mug', 'person'];
const labelsOf = async (trained, inputs) => (await classify(trained, inputs)).map(({ label }) => label);

const bolt = (diameter, length) =>
  scaled(
    lathe([
      [0.5, 0],
      [0.5, length],
      [0.9, length],
      [0.9, length + 0.7],
    ]),
    diameter,
  );
const bolts = (count) =>
  [3, 8].flatMap((diameter) =>
    range(count).map((k) => ({ label: `M${diameter}`, mesh: bolt(diameter, 3 + 0.4 * k + 0.01 * diameter) })),
  );

test('size decides only between classes that shape cannot tell apart', async () => {
  for (const count of [2, 6]) {
    const sized = (await train([...bolts(count), ...examples(['chair', 'mug'], count)])).model;
    assert.deepEqual([sized.summary.sizeDecides, sized.summary.indistinguishable], [[['M3', 'M8']], []]);
    assert.deepEqual(await labelsOf(sized, [bolt(3, 3.3), bolt(8, 3.3), scaled(generated('mug', 9), 1000)]), [
      'M3',
      'M8',
      'mug',
    ]);
  }
});

test('size can be ignored or forced', async () => {
  const { summary } = (await train(bolts(6), { size: 'ignore' })).model;
  assert.deepEqual([summary.sizeDecides, summary.indistinguishable], [[], [['M3', 'M8']]]);
  assert.deepEqual((await train(examples(KINDS, 10))).model.summary.sizeDecides, []);
  assert.deepEqual((await train(examples(KINDS, 2), { size: 'use' })).model.summary.sizeDecides, [KINDS]);
});

test('classes that are scaled copies of each other are told apart by size, in folds too', async () => {
  const twins = (count) =>
    [3, 8].flatMap((diameter) =>
      range(count).map((k) => ({ label: `M${diameter}`, mesh: bolt(diameter, 3 + 0.4 * k) })),
    );
  for (const count of [1, 2, 6]) {
    const { model } = await train(twins(count));
    assert.deepEqual(model.summary.sizeDecides, [['M3', 'M8']]);
    assert.deepEqual(await labelsOf(model, [bolt(3, 3.1), bolt(8, 3.1)]), ['M3', 'M8']);
  }
  assert.equal((await train(twins(6))).model.summary.heldOutAccuracy, 1);
  for (const protocol of [{ folds: 3 }, { trainPerClass: 3 }])
    assert.equal((await evaluate(twins(6), protocol)).accuracy, 1);
});

test('a size far from all that were trained is unknown, with the likely unit', async () => {
  const { model } = await train([...bolts(6), ...examples(['mug'], 6)]);
  const verdict = async (mesh) => (await classify(model, mesh))[0];
  for (const [diameter, unit, millimetres] of [
    [8, 'in', 25.4],
    [8, 'm', 1000],
    [3, 'in', 25.4],
    [8, 'cm', 10],
  ]) {
    const { unknown, reason, likelyUnit, ranking } = await verdict(bolt(diameter / millimetres, 4.1));
    assert.deepEqual({ unknown, likelyUnit }, { unknown: true, likelyUnit: unit });
    assert.match(reason, new RegExp(`^much smaller .* M${diameter} `));
    assert.equal(ranking[0].label, `M${diameter}`);
    assert.ok(ranking[0].probability < 0.55);
  }
  const { unknown, reason, likelyUnit } = await verdict(bolt(20, 4.1));
  assert.deepEqual({ unknown, likelyUnit }, { unknown: true, likelyUnit: undefined });
  assert.match(reason, /^much larger/);
  for (const mesh of [bolt(8, 4.1), bolt(8.2, 5.3), scaled(generated('mug', 3), 1000)])
    assert.equal((await verdict(mesh)).reason, undefined);
});

test('the terminal gives the reason and the remedy, and no percentage', async () => {
  const files = Object.fromEntries(bolts(4).map(({ label, mesh }, row) => [`set/${label}/${row}.stl`, mesh]));
  const folder = folderWith({ ...files, 'inch.stl': bolt(8 / 25.4, 3.5), 'chair.stl': generated('chair', 1) });
  await meshkind(folder, 'train set -o m');
  const { stdout } = await meshkind(folder, 'classify m inch.stl chair.stl');
  assert.match(stdout, /inch\.stl: unknown: much smaller .* M8 if the file is in inches \(try --units in\)/);
  assert.match(stdout, /chair\.stl: unknown: unlike every training mesh \(closest class: M\d\)/);
  assert.doesNotMatch(stdout, /%/);
  assert.match((await meshkind(folder, 'classify m inch.stl --units in')).stdout, /inch\.stl: M8 \d/);
});

test('training points out a class that mixes units, and no class that only varies', async () => {
  const inches = [3.3, 4.5].map((length) => ({ label: 'M8', mesh: { ...bolt(8 / 25.4, length), name: 'inch' } }));
  const mugs = range(6).map((k) => ({ label: 'mug', mesh: scaled(generated('mug', k), 2 ** k) }));
  const [{ ratio, ...found }, ...others] = (await train([...bolts(5), ...inches, ...mugs])).model.summary.mixedUnits;
  assert.deepEqual({ found, others }, { found: { label: 'M8', meshes: 2, example: 'inch' }, others: [] });
  assert.ok(ratio > 1 / 30 && ratio < 1 / 20);
});

test('a few training meshes in another unit do not spoil the sizes of their classes', async () => {
  const strays = [3, 8].map((diameter) => ({
    label: `M${diameter}`,
    mesh: bolt(diameter / 25.4, 3.5 + diameter / 10),
  }));
  const { model } = await train([...bolts(6), ...strays]);
  assert.deepEqual(model.summary.sizeDecides, [['M3', 'M8']]);
  const results = await classify(model, [bolt(3, 3.3), bolt(8, 3.3), bolt(8 / 25.4, 3.3)]);
  assert.deepEqual(
    results.map(({ label, likelyUnit }) => `${label} ${likelyUnit}`),
    ['M3 undefined', 'M8 undefined', 'M8 in'],
  );
});
