import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { range, sum } from '../src/base/arrays.js';
import { spring } from '../src/demo/shapes.js';
import { WRITERS } from '../src/demo/writers.js';
import { classify, describe, inspect, loadModel, MeshkindError, saveModel, train } from '../src/index.js';
import { encodeModel } from '../src/methods/model-file.js';
import { fixture, near } from './support/check.js';
import { exampleFiles, folderWith } from './support/files.js';
import { cube, examples, generated, mirrored } from './support/meshes.js';

const KINDS = ['chair', 'mug', 'person'];
const { model } = await train(examples(KINDS, 10));
const labelsOf = async (trained, inputs) => (await classify(trained, inputs)).map(({ label }) => label);

test('a path, bytes and arrays of one shape get one verdict, with its reasons', async () => {
  const mug = generated('mug', 99);
  const path = joinPath(folderWith({ 'a.obj': mug }), 'a.obj');
  const results = await classify(model, [path, WRITERS.off(mug), { bytes: WRITERS.ply(mug), name: 'b.ply' }, mug]);
  assert.deepEqual(
    results.map((result) => result.path),
    [path, 'mesh 1', 'b.ply', 'mesh 3'],
  );
  for (const { label, unknown, ranking, nearest } of results) {
    assert.deepEqual([label, unknown, ranking, nearest], ['mug', false, results[0].ranking, results[0].nearest]);
    near(sum(ranking.map(({ probability }) => probability)), 1);
    assert.ok(nearest.every((neighbour) => neighbour.path.startsWith('mug-')));
  }
});

test('two examples a class are enough', async () => {
  const small = (await train(examples(KINDS, 2))).model;
  assert.deepEqual(
    await labelsOf(
      small,
      KINDS.map((kind) => generated(kind, 50)),
    ),
    KINDS,
  );
});

test('shapes of no class are unknown, and few of a known one are', async () => {
  const strangers = await classify(model, [cube, generated('spring', 0, spring), generated('bookcase', 0)]);
  assert.deepEqual(
    strangers.map(({ unknown }) => unknown),
    [true, true, true],
  );
  const own = await classify(
    model,
    examples(KINDS, 20, 100).map(({ mesh }) => mesh),
  );
  assert.ok(own.filter(({ unknown }) => unknown).length <= 3);
});

test('training names mirror images as classes that it cannot tell apart', async () => {
  const hands = range(16).map((k) =>
    k % 2
      ? { label: 'left', mesh: mirrored(generated('person', k)) }
      : { label: 'right', mesh: generated('person', k) },
  );
  const { summary } = (await train([...hands, ...examples(['mug'], 8)])).model;
  assert.deepEqual([summary.indistinguishable, summary.sizeDecides], [[['left', 'right']], []]);
});

test('exact copies count once', async () => {
  const twice = (await train([...examples(KINDS, 10), ...examples(KINDS, 10)])).model;
  assert.deepEqual({ ...twice, summary: null }, { ...model, summary: null });
  assert.equal(twice.summary.copies, 30);
});

test('all three layouts give the same classes, and keep test and val meshes out', async () => {
  const layouts = [
    (label, part, name) => `${label}/${part}/${name}`,
    (label, part, name) => `${part}/${label}/deep/${name}`,
  ];
  for (const place of layouts) {
    const parts = ['train', 'Val', 'test'].map((part, k) =>
      exampleFiles(KINDS, 2, (label, name) => place(label, part, name), 10 * k),
    );
    const result = await train(folderWith(Object.assign({}, ...parts)));
    assert.deepEqual([result.model.classes, result.model.summary.meshes, result.heldBack], [KINDS, 6, 12]);
  }
  const vehicles = exampleFiles(['chair', 'mug'], 2, (label, name) => `${label === 'mug' ? 'train' : label}/${name}`);
  assert.deepEqual((await train(folderWith(vehicles))).model.classes, ['chair', 'train']);
});

test('clutter and loops in a folder are passed over, and bad or stray meshes are reported', async () => {
  const clutter = { '.DS_Store': 'x', 'mug/._a.stl': 'x', '__MACOSX/mug/a.stl': 'x', 'mug/a.png': 'x' };
  const folder = folderWith({
    ...exampleFiles(KINDS, 2, (label, name) => `${label}/${name}`),
    ...clutter,
    'mug/bad.STL': '',
    'stray.stl': cube,
  });
  symlinkSync(folder, joinPath(folder, 'mug', 'loop'));
  const result = await train(folder);
  assert.equal(result.model.summary.meshes, 6);
  assert.deepEqual(
    result.skipped.map(({ error }) => error.code),
    ['BAD_DATASET', 'UNKNOWN_FORMAT'],
  );
});

test('wrong arguments throw coded errors', async () => {
  await assert.rejects(train(examples(['mug'], 2)), {
    name: 'MeshkindError',
    code: 'BAD_DATASET',
    message: /only "mug"/,
  });
  await assert.rejects(train(joinPath(folderWith(), 'absent')), { code: 'NOT_FOUND' });
  for (const options of [{ size: 'big' }, { jobs: 0 }, { seed: 0.5 }, { method: 'magic' }])
    await assert.rejects(train(examples(KINDS, 2), options), { code: 'BAD_OPTION' });
  await assert.rejects(inspect([null]), MeshkindError);
});

test('progress is reported, and a signal stops the work', async () => {
  const seen = [];
  await train(examples(KINDS, 2), { onProgress: ({ stage, done, total }) => seen.push(`${stage} ${done}/${total}`) });
  assert.deepEqual([seen[0], ...seen.slice(-3)], ['reading 0/6', 'reading 6/6', 'fitting 0/1', 'fitting 1/1']);
  for (const stopAt of ['reading', 'fitting']) {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === stopAt && setImmediate(() => controller.abort());
    await assert.rejects(train(examples(KINDS, 10), { signal: controller.signal, onProgress }), { name: 'AbortError' });
  }
});

test('the library writes no cache unless asked', async () => {
  process.env.MESHKIND_CACHE = folderWith();
  await describe(WRITERS.stl(cube));
  assert.deepEqual(readdirSync(process.env.MESHKIND_CACHE), []);
  await describe(WRITERS.stl(cube), { cache: true });
  assert.notDeepEqual(readdirSync(process.env.MESHKIND_CACHE), []);
});

test('a saved model comes back whole, in the safetensors layout', async () => {
  const path = joinPath(folderWith(), 'new', 'a.meshkind');
  await saveModel(model, path);
  assert.deepEqual(await loadModel(path), model);
  const bytes = readFileSync(path);
  const dataStart = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__, ...tensors } = JSON.parse(bytes.subarray(8, dataStart));
  assert.ok(Object.values(__metadata__).every((value) => typeof value === 'string'));
  const offsets = Object.values(tensors).flatMap((tensor) => tensor.data_offsets);
  assert.deepEqual(offsets, [
    0,
    ...offsets.slice(1, -1).map((_, k) => offsets[1 + k - (k % 2)]),
    bytes.length - dataStart,
  ]);
});

test('a damaged, foreign or newer model is refused by name', async () => {
  const bytes = Buffer.from(await encodeModel(model));
  const changed = (at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
  const cases = [
    ...[0, 7, 200, bytes.indexOf('data_offsets') + 15, bytes.length - 1].map((at) => [changed(at), 'MODEL_DAMAGED']),
    [bytes.subarray(0, bytes.length / 2), 'MODEL_DAMAGED'],
    [WRITERS.stl(cube), 'NOT_A_MODEL'],
    ['', 'NOT_A_MODEL'],
    [Buffer.from(bytes.toString('latin1').replace('"version":"1"', '"version":"9"'), 'latin1'), 'MODEL_TOO_NEW'],
    [await encodeModel({ ...model, method: 'future' }), 'MODEL_TOO_NEW'],
    [await encodeModel({ ...model, recipe: { ...model.recipe, settings: { blocks: ['future'] } } }), 'MODEL_TOO_NEW'],
  ];
  for (const [content, code] of cases)
    await assert.rejects(loadModel(joinPath(folderWith({ m: content }), 'm')), { code, message: /[/\\]m / });
});

test('models of format 1 open and classify, with three blocks and with four', async () => {
  for (const name of ['fingerprint-1.meshkind', 'fingerprint-creases-1.meshkind']) {
    const labels = await labelsOf(await loadModel(fixture(name)), [generated('chair', 77), generated('mug', 77)]);
    assert.deepEqual(labels, ['chair', 'mug']);
  }
});

test('a relative path is read from the folder that the program is in now', async (t) => {
  const start = process.cwd();
  t.after(() => process.chdir(start));
  for (const kind of ['mug', 'chair']) {
    process.chdir(folderWith({ 'a.obj': generated(kind, 99) }));
    assert.deepEqual(await labelsOf(model, 'a.obj'), [kind]);
  }
});

test('arrays may be proxies or 64-bit integers, and a null is no coordinate', async () => {
  const points = range(60).map((at) => 100 + Math.sin(at * at));
  const [proxy, wide, gap, cloud] = await inspect([
    { ...cube, positions: new Proxy(cube.positions, {}) },
    { ...cube, indices: BigInt64Array.from(cube.indices, BigInt) },
    { ...cube, positions: cube.positions.with(0, null) },
    { points: [...points, null, null, null] },
  ]);
  near([proxy.volume, wide.volume], [1, 1]);
  assert.equal(gap.error.code, 'MALFORMED');
  assert.equal(cloud.vertices, 20);
});
