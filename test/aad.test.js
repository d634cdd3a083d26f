import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, spans, sum } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { aad, aadSettings, d2Settings } from '../src/descriptors/aad.js';
import { describe } from '../src/index.js';
import { withKernels } from '../src/kernels/kernels.js';
import { randomRotation } from '../src/mesh/transform.js';
import { dot, unit } from '../src/mesh/vector.js';
import { distance, fixture, near } from './support/check.js';
import { brick, clean, cube, linearlyMapped, sheet, sphere } from './support/meshes.js';

const rowsOf = (values, columns) => spans(values.length, columns).map((span) => [...values.subarray(...span)]);
const angleShares = (values, columns) =>
  range(columns).map((column) => sum(rowsOf(values, columns).map((row) => row[column])));
const turned = (mesh) => linearlyMapped(mesh, randomRotation(seededRandom(9)));

test("a sphere's histogram has its closed form", () => {
  // Chord d has density d / 2, and fixes the cosine between the normals at 1 − d² / 2.
  const expected = range(16).map(() => [0, 0, 0, 0]);
  const steps = 16_000;
  for (const chord of range(steps).map((step) => (2 * (step + 0.5)) / steps)) {
    expected[Math.floor(8 * chord)][Math.floor(4 * Math.abs(1 - chord ** 2 / 2))] += chord / steps;
  }
  // The bins start at the shortest sampled chord, not at 0, which moves up to 0.003 across an edge.
  const ball = clean(sphere(60));
  near(rowsOf(aad(ball, aadSettings({ bins: [16, 4] })), 4), expected, 0.004);
  near(aad(ball, d2Settings({ bins: 16 })), expected.map(sum), 0.004);
});

test("a third of a cube's pairs are parallel, and the rest at right angles", () => {
  near(
    angleShares(aad(clean(turned(cube)), aadSettings({})), 16),
    range(16).map((bin) => ({ 0: 2 / 3, 15: 1 / 3 })[bin] ?? 0),
    0.002,
  );
});

test('a flat sheet has every pair in the last angle bin, however it is turned', () => {
  for (const mesh of [sheet, turned(sheet)])
    near(
      angleShares(aad(clean(mesh), aadSettings({})), 16),
      range(16).map((bin) => Number(bin === 15)),
    );
});

test('all pairs are counted once each, as a plain loop counts them', () => {
  const random = seededRandom(10);
  for (const count of [17, 30]) {
    const [points, normals] = [(vector) => vector, unit].map((shape) =>
      range(count).map(() => shape([random(), random(), random()])),
    );
    const pairs = range(count).flatMap((i) =>
      range(i).map((j) => [distance(points[i], points[j]), Math.abs(dot(normals[i], normals[j]))]),
    );
    const binsOf = (axis, bins) => {
      const values = pairs.map((pair) => pair[axis]);
      return values.map((value) =>
        Math.min(
          bins - 1,
          Math.floor((bins * (value - Math.min(...values))) / (Math.max(...values) - Math.min(...values))),
        ),
      );
    };
    const expected = new Int32Array(15);
    for (const [pair, row] of binsOf(0, 5).entries()) expected[3 * row + binsOf(1, 3)[pair]]++;
    const arrays = Float32Array.from(
      [points, normals].flatMap((vectors) => range(3).flatMap((axis) => vectors.map((vector) => vector[axis]))),
    );
    withKernels((kernels) => {
      const address = kernels.pairHistogram(
        kernels.put(arrays),
        count,
        kernels.put(Int32Array.from(range(count))),
        pairs.length,
        5,
        3,
      );
      assert.deepEqual(kernels.view(Int32Array, address, 15), expected);
    });
  }
});

test("sizes are options, and Ohbuchi's are a preset", async () => {
  assert.deepEqual(aadSettings({}), { points: 1e4, pairs: 1e6, bins: [128, 16] });
  assert.deepEqual(aadSettings({ preset: 'ohbuchi' }), { points: 2000, pairs: 1_999_000, bins: [64, 8] });
  const [{ values }] = await describe(cube, { descriptor: 'aad', points: 101, pairs: 1003, bins: [7, 3] });
  near([values.length, sum(values)], [21, 1]);
  for (const options of [{ bins: 8 }, { points: 100, pairs: 5000 }, { epsilon: 0.1 }])
    await assert.rejects(describe(cube, { descriptor: 'aad', ...options }), { code: 'BAD_OPTION' });
});

test("stretched copies follow the mesh's own histogram, and keep a turned box square", () => {
  const settings = aadSettings({});
  const copiesOf = (axes) =>
    rowsOf(aad(clean(turned(brick)), { ...settings, stretched: { copies: 4, amount: 0.25, seed: 0, axes } }), 2048);
  const [own, ...copies] = copiesOf('walls');
  assert.deepEqual(own, [...aad(clean(turned(brick)), settings)]);
  assert.equal(new Set([own, ...copies].map(String)).size, 5);
  const skewed = (histogram) => sum(angleShares(Float32Array.from(histogram), 16).slice(1, 15));
  assert.deepEqual(copies.map(skewed), [0, 0, 0, 0]);
  assert.ok(sum(copiesOf('file').map(skewed)) > 0.1);
});

test('released histograms keep their recorded values', () => {
  const { mesh, histogram } = JSON.parse(fixture('descriptors.json'));
  near(aad(clean(mesh), aadSettings({ bins: [8, 4] })), histogram, 1e-7);
});
