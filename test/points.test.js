import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mean, range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, join } from '../src/demo/solids.js';
import { describeMesh, FINGERPRINT_RECIPE, recipeOf } from '../src/descriptors/descriptors.js';
import { describeShape } from '../src/descriptors/shapes.js';
import { withKernels } from '../src/kernels/kernels.js';
import { createCloud } from '../src/mesh/cloud.js';
import { createMesh } from '../src/mesh/mesh.js';
import { dot, unit } from '../src/mesh/vector.js';
import { cleanCloud } from '../src/points/clean-cloud.js';
import { distance, near } from './support/check.js';
import { pointsOn, sampled } from './support/clouds.js';
import { brick, clean, generated, sphere, triples } from './support/meshes.js';

const cleaned = (arrays) => cleanCloud(createCloud(arrays));
const share = (items, passes) => mean(items.map((item, place) => Number(passes(item, place))));
const shareRight = (cloud, normals) => {
  const truths = triples(normals);
  return share(triples(cloud.surface.directions), (normal, point) => dot(normal, truths[point]) > 0.99);
};

test('the neighbours are those that trying every pair finds', () => {
  for (const count of [16, 17, 33, 50, 700]) {
    const positions = Float32Array.from({ length: 3 * count }, seededRandom(count));
    const found = withKernels((kernels) =>
      kernels.view(Int32Array, kernels.pointNeighbours(kernels.put(positions), count), 16 * count).slice(),
    );
    const points = triples(positions);
    for (const [index, point] of points.entries()) {
      const nearest = points.map((other) => distance(point, other)).sort((a, b) => a - b);
      const own = [...found.subarray(16 * index, 16 * index + 16)];
      assert.equal(new Set(own).size, 16);
      // Distances are compared by their leading bits.
      for (const [rank, other] of own.entries())
        near(distance(point, points[other]), nearest[rank], 0.005 * nearest[rank]);
    }
  }
});

test('normals point outwards on a ball, up to the edges of a brick, and on both sides of a thin plate', () => {
  const ball = cleaned(pointsOn(sphere(12), 2000));
  const places = triples(ball.surface.positions);
  assert.equal(
    share(triples(ball.surface.directions), (normal, point) => dot(normal, places[point]) > 0.9),
    1,
  );
  for (const solid of [brick, box([0, 0, 0], [1, 1, 0.01])]) {
    const { points, normals } = sampled(solid, 2000);
    assert.ok(shareRight(cleaned({ points }), normals) > 0.93);
  }
});

test('noise as large as the spacing of the points is smoothed away', () => {
  const random = seededRandom(2);
  const noisy = cleaned({ points: pointsOn(sphere(12), 5000).points.map((value) => value + 0.07 * (random() - 0.5)) });
  const places = triples(noisy.surface.positions);
  assert.ok(share(triples(noisy.surface.directions), (normal, point) => dot(normal, unit(places[point])) > 0.98) > 0.9);
  assert.equal(noisy.isOneSided, false);
});

test("a file's normals are used if sound, turned if all point in, and ignored if they are colours", () => {
  const { points, normals } = sampled(brick, 300);
  assert.equal(shareRight(cleaned({ points, normals }), normals), 1);
  assert.equal(shareRight(cleaned({ points, normals: normals.map((value) => -2 * value) }), normals), 1);
  assert.deepEqual(cleaned({ points, normals: normals.map(seededRandom(1)) }), cleaned({ points }));
});

test("a cloud's size is its surface's, whatever its count, its density or its outliers", () => {
  const { extents } = clean(brick).moments;
  const { points } = pointsOn(brick, 3000);
  const random = seededRandom(3);
  const crowded = triples(pointsOn(brick, 30_000, 1).points).filter(([, , z]) => z > 2.5);
  const clouds = {
    large: pointsOn(brick, 50_000).points,
    repeated: [...points, ...points.slice(0, 3000), ...points.slice(0, 3000)],
    strewn: [...points, ...range(3 * 60).map(() => 12 * random() - 6)],
    specked: [...points, ...range(3 * 30).map(() => 1000 + random())],
  };
  for (const each of Object.values(clouds)) near(cleaned({ points: each }).moments.extents, extents, 0.04);
  // Two thirds of these points are at one end, and their plain mean is 0.9 from the middle.
  const uneven = createCloud({ points: [...points, ...crowded.flat()] });
  near(cleanCloud(uneven).moments.centroid[2] + uneven.origin[2], 1.5, 0.2);
});

test("a cloud's fingerprint and histogram are nearest to those of its own mesh, from 100 points up", () => {
  const meshes = ['chair', 'mug', 'person', 'bottle'].map((kind) => generated(kind, 1));
  for (const [recipe, counts] of [
    [FINGERPRINT_RECIPE, [3000, 20_000]],
    [recipeOf('aad'), [3000]],
    [recipeOf('d2', { bins: 32 }), [100]],
  ]) {
    const known = meshes.map((mesh) => describeShape(createMesh(mesh), recipe).values);
    for (const count of counts)
      for (const [index, mesh] of meshes.entries()) {
        const { values } = describeShape(createCloud(pointsOn(mesh, count)), recipe);
        const distances = known.map((other) => distance(Array.from(values), other));
        assert.equal(distances.indexOf(Math.min(...distances)), index, `${recipe.descriptor}, ${count}`);
      }
  }
});

test('points on a line, on a plane and at two places give finite numbers or a named error', () => {
  const line = range(300).flatMap((k) => [k, 2 * k, 0]);
  const plane = range(900).flatMap((k) => [k % 30, Math.floor(k / 30), 0]);
  for (const points of [line, plane]) {
    const { surface, creases, moments } = cleaned({ points });
    assert.ok(
      [...surface.directions, ...creases.directions, ...creases.weights, ...moments.extents].every(Number.isFinite),
    );
  }
  assert.throws(() => cleaned({ points: range(90_000).map((k) => k % 2) }), { code: 'NO_SURFACE' });
});

test("far specks leave a mesh's description as it was, and a long thin part is no speck", () => {
  const chair = generated('chair', 1);
  const plain = describeMesh(clean(chair), FINGERPRINT_RECIPE);
  const size = plain.extents[0];
  const speck = (far) => ({ positions: [far, 0, 0, far + size / 10, 0, 0, far, size / 10, 0], indices: [0, 1, 2] });
  assert.deepEqual(describeShape(createMesh(chair), FINGERPRINT_RECIPE), plain);
  for (const places of [[30], [3000], [40, -900, 5000]]) {
    const specked = describeShape(
      createMesh(join([chair, ...places.map((far) => speck(far * size))])),
      FINGERPRINT_RECIPE,
    );
    near(specked.extents, plain.extents, 1e-3 * size);
    assert.ok(distance(Array.from(specked.values), plain.values) < 150);
  }
  const mast = join([brick, box([0, 0, 3], [0.002, 0.002, 40])]);
  assert.deepEqual(describeShape(createMesh(mast), FINGERPRINT_RECIPE), describeMesh(clean(mast), FINGERPRINT_RECIPE));
});
