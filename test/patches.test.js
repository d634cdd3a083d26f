import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, spans, sum } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, capsule, join, tube } from '../src/demo/solids.js';
import { geodesicPatches, patchSettings } from '../src/descriptors/patches.js';
import { readMesh } from '../src/index.js';
import { randomRotation } from '../src/mesh/transform.js';
import { along, unit } from '../src/mesh/vector.js';
import { distance, fixture, near } from './support/check.js';
import { brick, clean, grid, linearlyMapped, scaled, sheet, soup, sphere, subdivided } from './support/meshes.js';

function patchesOf(mesh, options = {}) {
  const settings = patchSettings(options);
  const values = geodesicPatches(clean(mesh), settings);
  return spans(values.length, 3 + settings.bins).map(([start, end]) => ({
    point: [...values.slice(start, start + 3)],
    histogram: values.slice(start + 3, end),
  }));
}

/** A body with four jointed legs, a neck and a tail, and the tip of each. */
function quadruped(random) {
  const bend = (direction) => unit(direction.map((value) => value + 0.7 * (random() - 0.5)));
  const roots = [[1, 0, 0], [-1, 0, 0], ...[-0.7, 0.7].flatMap((x) => [-0.15, 0.15].map((y) => [x, y, -0.1]))];
  const limbs = roots.map((root, k) => {
    const heading = bend(k < 2 ? [root[0], 0, 0.5] : [0, 5 * root[1], -1]);
    const joint = along(root, heading, 0.7);
    return [root, joint, along(joint, bend(heading), 0.7)];
  });
  return {
    mesh: join([capsule([-0.9, 0, 0], [0.9, 0, 0], 0.25), ...limbs.map((points) => tube(points, 0.08))]),
    tips: limbs.map((points) => points[2]),
  };
}

test("a four-legged figure's feature points are its extremities, in any pose", () => {
  for (const seed of range(10)) {
    const random = seededRandom(seed);
    const { mesh, tips } = quadruped(random);
    const rotation = randomRotation(random);
    const points = patchesOf(linearlyMapped(mesh, rotation)).map(({ point }) => point);
    assert.equal(points.length, 6);
    for (const tip of tips) {
      const { positions } = linearlyMapped({ positions: tip }, rotation);
      assert.ok(points.some((point) => distance(point, positions) < 0.2));
    }
  }
});

test("the paper's preset makes a feature point of a stub that the defaults take for noise", () => {
  const rod = join([
    box([0, 0, 0], [10, 0.05, 0.05]),
    tube(
      [
        [0, 0, 0],
        [0, 0.25, 0],
      ],
      0.02,
    ),
  ]);
  const countOf = (options) => patchesOf(rod, { ...options, epsilon: 0.1 }).length;
  assert.equal(countOf({}), 2);
  assert.equal(countOf({ preset: 'paper' }), 3);
});

test("a sphere's patch is half a sine wave, and a rod's is flat", () => {
  const wave = range(8).map((bin) => (Math.cos((Math.PI * bin) / 8) - Math.cos((Math.PI * (bin + 1)) / 8)) / 2);
  for (const { histogram } of patchesOf(sphere(20), { bins: 8 })) near(histogram, wave, 0.015);
  const rod = patchesOf(box([0, 0, 0], [0.01, 0.01, 5]), { bins: 8 });
  assert.equal(rod.length, 2);
  near(rod[0].histogram, new Array(8).fill(1 / 8), 0.005);
});

test('area weights ignore how finely each part is meshed, and vertex counts do not', () => {
  const strip = grid(200, 2, (u, v) => [10 * u * u, 0.1 * v, 0]);
  const firstHalf = (weighting) =>
    patchesOf(strip, { bins: 40, weighting })
      .map(({ histogram }) => sum(histogram.slice(0, 20)))
      .sort();
  near(firstHalf('area'), [0.5, 0.5], 0.02);
  near(firstHalf('vertices'), [1 - Math.SQRT1_2, Math.SQRT1_2], 0.02);
});

test('a box gives nearly one patch from 12 triangles or from thousands in soup, at any scale', () => {
  const [coarse] = patchesOf(brick, { bins: 8 });
  for (const mesh of [soup(subdivided(subdivided(subdivided(subdivided(subdivided(brick)))))), scaled(brick, 1e-9)]) {
    near(patchesOf(mesh, { bins: 8 })[0].histogram, coarse.histogram, 0.03);
  }
});

test('every mesh has patches, and each is finite and sums to 1', async () => {
  const random = seededRandom(8);
  const dust = (count, size) => ({
    positions: range(count).flatMap(() =>
      ((centre) => range(9).map((k) => centre[k % 3] + size * random()))([random(), random(), random()]),
    ),
  });
  const files = ['off_nonmanifold_fin', 'off_two_components', 'off_coarse_geodesic', 'off_double_sided'].map((name) =>
    readMesh(fixture(`meshes/${name}.off`)),
  );
  const needle = { positions: [0, 0, 0, 1, 0, 0, 0, 1e-4, 0] };
  const hair = await readMesh(fixture('needle.obj'));
  const apart = join([brick, box([1e4, 0, 0], [1, 1, 1])]);
  for (const mesh of [...(await Promise.all(files)), sheet, needle, hair, apart, dust(5000, 0.001), dust(3000, 5)]) {
    for (const weighting of ['area', 'vertices']) {
      const patches = patchesOf(mesh, { weighting });
      assert.ok(patches.length > 0);
      for (const { point, histogram } of patches) near([sum(histogram), 0 * sum(point)], [1, 0], 1e-4);
    }
  }
});

test('released patches keep their recorded values', () => {
  const { mesh, patches } = JSON.parse(fixture('descriptors.json'));
  near(geodesicPatches(clean(mesh), { ...patchSettings({}), proportions: true }), patches, 1e-5);
});
