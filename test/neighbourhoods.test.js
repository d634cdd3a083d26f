// The learned metric, the neighbourhoods and the diffusion, against plain references.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, sum } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { seededRandom } from '../src/base/random.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../src/descriptors/fingerprint.js';
import { describe } from '../src/index.js';
import { pickCodes } from '../src/learn/codes.js';
import { diffusionsOf, learnSpace } from '../src/learn/collection-space.js';
import { diffuse, diffusionGraph } from '../src/learn/diffusion.js';
import { fitMetric } from '../src/learn/fit-metric.js';
import { createMatrix, normaliseRows, rowOf, squaredNorm } from '../src/learn/matrix.js';
import { CODE_SCALE, EMBEDDING_LENGTH, embeddings, METRIC_BLOCKS, toCodes } from '../src/learn/metric.js';
import { findNeighbourhoods, NEIGHBOURS } from '../src/learn/neighbourhoods.js';
import { variedSample } from '../src/learn/varied-sample.js';
import { randomRotation } from '../src/mesh/transform.js';
import { near } from './support/check.js';
import { generated, linearlyMapped } from './support/meshes.js';
import { blends } from './support/ranking.js';

const KINDS = ['chair', 'table', 'dog', 'mug'];
const fingerprintsOf = async (meshes) => (await describe(meshes)).map(({ values }) => values);
const fingerprints = await fingerprintsOf(range(32).map((row) => generated(KINDS[row % 4], row)));

function randomCodes(count, seed) {
  const [rows, random] = [createMatrix(count, EMBEDDING_LENGTH), seededRandom(seed)];
  rows.data.set(rows.data.map(() => random() - 0.5));
  return toCodes(normaliseRows(rows));
}

const listOf = (values, row) => [...values.subarray(row * NEIGHBOURS, (row + 1) * NEIGHBOURS)];

test("the metric's blocks are the fingerprint's", () => {
  assert.deepEqual(METRIC_BLOCKS, blockLengths(FINGERPRINT_DEFAULTS));
});

test('shapes that the metric never saw are nearest to their own kind', async () => {
  const rows = await embeddings(
    await fitMetric(fingerprints.slice(0, 24), inlineExecutor),
    fingerprints,
    inlineExecutor,
  );
  const cosine = (a, b) => sum(rowOf(rows, a).map((value, at) => value * rowOf(rows, b)[at]));
  for (const row of range(32).slice(24)) {
    const ranked = range(24).sort((a, b) => cosine(row, b) - cosine(row, a));
    assert.deepEqual(
      ranked.slice(0, 3).map((other) => KINDS[other % 4]),
      Array(3).fill(KINDS[row % 4]),
    );
  }
});

test('one shape, two, or many equal ones give unit embeddings', async () => {
  for (const fitted of [fingerprints.slice(0, 1), fingerprints.slice(0, 2), Array(50).fill(fingerprints[0])]) {
    const rows = await embeddings(await fitMetric(fitted, inlineExecutor), fingerprints.slice(0, 4), inlineExecutor);
    for (const row of range(4)) near(squaredNorm(rowOf(rows, row)), 1, 1e-4);
  }
});

test("copies in other poses do not take the sample's room", async () => {
  const random = seededRandom(0);
  const copies = await fingerprintsOf(
    range(120).map(() => linearlyMapped(generated('dog', 99), randomRotation(random))),
  );
  const copiesIn = (sample) => sample.filter((fingerprint) => copies.includes(fingerprint)).length;
  const sample = variedSample([...copies, ...fingerprints], 20);
  assert.equal(sample.length, 20);
  assert.ok(copiesIn(sample) <= 6);
  assert.equal(variedSample(copies, 1000).length, 96, 'one tight family still gives the metric its directions');
});

test('neighbourhoods are those of a plain sort, and leave out twins', async () => {
  const codes = pickCodes(randomCodes(130, 0), [...range(130), 7, 7]);
  const { leaders, rows, distances } = await findNeighbourhoods(codes, inlineExecutor);
  assert.deepEqual([...leaders], [...range(130), 7, 7]);
  const byteOf = (row, at) => codes.data[row * EMBEDDING_LENGTH + at];
  const gap = (a, b) => Math.hypot(...range(EMBEDDING_LENGTH).map((at) => byteOf(a, at) - byteOf(b, at))) / CODE_SCALE;
  for (const row of [0, 7, 100, 129]) {
    const gaps = range(130).flatMap((other) => (other === row ? [] : gap(row, other)));
    const least = gaps.sort((a, b) => a - b).slice(0, NEIGHBOURS);
    near(listOf(distances, row), least, 1e-5);
    near(
      listOf(rows, row).map((other) => gap(row, other)),
      least,
      1e-5,
    );
  }
});

test('neighbourhoods that follow additions and removals equal those found afresh', async () => {
  for (const seed of range(12)) {
    const random = seededRandom(seed);
    const count = 2 + Math.floor(90 * random() ** 2);
    const all = pickCodes(
      randomCodes(2 * count, seed),
      range(count).map(() => Math.floor(2 * count * random())),
    );
    const [before, after] = [0, 1].map(() => range(count).filter((row) => row === 0 || random() < 0.93));
    const earlier = {
      neighbourhoods: await findNeighbourhoods(pickCodes(all, before), inlineExecutor),
      moves: before.map((row) => after.indexOf(row)),
    };
    const followed = await findNeighbourhoods(pickCodes(all, after), inlineExecutor, earlier);
    const fresh = await findNeighbourhoods(pickCodes(all, after), inlineExecutor);
    assert.deepEqual(followed.leaders, fresh.leaders);
    assert.deepEqual(followed.distances, fresh.distances);
  }
});

test('diffusion is the sum of the powers of a symmetric matrix that loses 3% a step', async () => {
  const size = 40;
  const graph = diffusionGraph(await findNeighbourhoods(randomCodes(size, 1), inlineExecutor));
  const dense = range(size).map(() => Array(size).fill(0));
  for (const row of range(size))
    for (let at = graph.starts[row]; at < graph.starts[row + 1]; at++)
      dense[row][graph.columns[at]] = graph.weights[at];
  const times = (vector) => dense.map((row) => sum(row.map((weight, column) => weight * vector[column])));
  near(
    dense,
    range(size).map((column) => dense.map((row) => row[column])),
    1e-6,
  );
  const steady = [...graph.degrees].map(Math.sqrt);
  near(
    times(steady),
    steady.map((value) => 0.97 * value),
    1e-6,
  );
  const seeds = createMatrix(5, size);
  for (const row of range(5)) rowOf(seeds, row)[3 * row] = 1;
  const spread = diffuse(graph, seeds, 3);
  for (const row of range(5)) {
    const seed = [...rowOf(seeds, row)];
    const powers = [seed, times(seed), times(times(seed)), times(times(times(seed)))];
    near(
      [...rowOf(spread, row)],
      range(size).map((at) => sum(powers.map((power) => power[at]))),
      1e-5,
    );
  }
});

test('diffusions that were kept stand in for their shapes, among others that are made anew', async () => {
  const shapes = blends(60);
  const { space, placements } = await learnSpace(shapes.length, (row) => shapes[row].values, inlineExecutor);
  const fresh = [3, 20, 41, 7, 58].map((row) => placements.get(row));
  const expected = diffusionsOf(space, fresh);
  const mixed = fresh.map((placement, row) =>
    row % 2 ? { ...placement, diffusion: rowOf(expected, row) } : placement,
  );
  assert.deepEqual(diffusionsOf(space, mixed), expected);
});
