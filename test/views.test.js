// What the page's pictures and its review queue are made from.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measureDifference } from '../src/align/difference.js';
import { overlay } from '../src/align/overlay.js';
import { Surface } from '../src/align/surface.js';
import { range } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { patchFields } from '../src/descriptors/patch-fields.js';
import { anchorGraph } from '../src/explore/map.js';
import { mapPlaces } from '../src/explore/map-places.js';
import { typicalFirst } from '../src/explore/typical.js';
import { describe } from '../src/index.js';
import { doubtOf, reviewOrder } from '../src/learn/review.js';
import { SHOWN_TRIANGLES, simplified } from '../src/mesh/display.js';
import { near } from './support/check.js';
import { clean, examples, grid, mapped, sphere, triples } from './support/meshes.js';

test('the distance painted on a sphere is the angle from the feature point', () => {
  const { surface, features } = patchFields(clean(mapped(sphere(24), ([x, y, z]) => [x + 1e6, y, z])));
  const points = triples(surface.positions);
  for (const { vertex, distances, histogram } of features) {
    const angles = points.map(
      (point) =>
        2 * Math.asin(Math.min(1, Math.hypot(...point.map((value, axis) => value - points[vertex][axis])) / 2)),
    );
    // The arcsine is steep at the far pole.
    for (const [at, angle] of angles.entries()) if (angle < 2.5) near(distances[at] / 255, angle / Math.PI, 0.03);
    near(
      histogram.reduce((total, share) => total + share),
      1,
      1e-4,
    );
  }
});

test('an overlay shows a bump where it is, and a mirror image with its own hand', () => {
  const bump = (u, v) => 0.01 * Math.max(0, 1 - 5 * Math.hypot(u - 0.5, v - 0.5));
  const first = new Surface(clean(grid(20, 20, (u, v) => [u + 3, v, 0])));
  // Turned about z, twice the size and moved.
  const second = new Surface(clean(grid(20, 20, (u, v) => [-2 * v + 10, 2 * (u + 3), 2 * bump(u, v) - 4])));
  const match = { relation: 'near', transform: [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 10, 0, -4, 1] };
  const meshes = { first, second, shown: first.mesh };
  const { placed, changes } = overlay(meshes, match, measureDifference(first, second, match).pieces);
  for (const [x, y, z] of triples(placed.positions))
    assert.ok(Math.max(Math.abs(x), Math.abs(y)) < 1.001 && Math.abs(z + 0.01) < 1e-5);
  for (const [x, y] of triples(changes.positions)) assert.ok(Math.hypot(x, y) < 0.55);
  near(
    changes.distances.reduce((most, distance) => Math.max(most, distance)),
    0.02,
    1e-3,
  );
  near(overlay(meshes, { ...match, mirrored: true }).unmirrored.positions[0], -placed.positions[0], 0);
});

test('a large mesh is shown with fewer triangles, on its own surface', async () => {
  const { positions, indices } = await simplified(clean(sphere(140)));
  assert.ok(indices.length > 0 && indices.length <= 3 * SHOWN_TRIANGLES);
  assert.equal(new Set(indices).size, positions.length / 3);
  for (const point of triples(positions)) near(Math.hypot(...point), 1, 1e-5);
});

test('the review queue starts with close calls and remote shapes, and varies them', () => {
  const order = (rows) =>
    reviewOrder(rows.map(([probabilities, similarity = 0.8]) => doubtOf(probabilities, similarity)));
  assert.deepEqual(order([[[0.9, 0.1, 0]], [[0.45, 0.55, 0]], [[0.9, 0.1, 0], 0.3]]), [1, 2, 0]);
  assert.deepEqual(order([[[0.5, 0.5, 0]], [[0.5, 0.5, 0]], [[0, 0.505, 0.495]]]), [0, 2, 1]);
});

test('typical meshes cover the kinds, and neighbours on the map are of one kind', async () => {
  const kinds = ['chair', 'mug', 'person', 'bottle'];
  const given = examples(kinds, 8);
  const fingerprints = (await describe(given.map(({ mesh }) => mesh))).map(({ values }) => values);
  const typical = await typicalFirst(fingerprints, inlineExecutor);
  assert.deepEqual(new Set(typical.map((row) => given[row].label)), new Set(kinds));
  const { order, neighbours } = await anchorGraph(fingerprints, inlineExecutor);
  assert.deepEqual(
    order.toSorted((a, b) => a - b),
    range(given.length),
  );
  for (const [row, [self, nearest]] of neighbours.entries())
    assert.deepEqual([self, given[order[nearest]].label], [row, given[order[row]].label]);
});

test('a mesh joins its nearest anchor on the map, and is not pulled towards another island', () => {
  const places = mapPlaces({ neighbours: [[0], [1], [2], [0, 2, 1]] }, [
    [-50, 0],
    [-48, 0],
    [50, 10],
  ]);
  near(
    places,
    [
      [0, 0],
      [0.02, 0],
      [1, 1],
      [0.01, 0],
    ],
    0.005,
  );
});
