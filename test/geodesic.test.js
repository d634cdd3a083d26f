import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mean, range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { GeodesicSolver, geodesicDistances, readMesh } from '../src/index.js';
import { distance, fixture, near } from './support/check.js';
import { generated, grid, mapped, soup, sphere, triples } from './support/meshes.js';

const angleBetween = ([ax, ay], [bx, by]) => Math.abs(Math.atan2(ax * by - ay * bx, ax * bx + ay * by));
const KNOWN = {
  plane: [grid(99, 99, (u, v) => [u, v, 0]), distance],
  cylinder: [
    grid(99, 99, (u, v) => [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u), 4 * v]),
    (a, b) => Math.hypot(angleBetween(a, b), a[2] - b[2]),
  ],
  sphere: [sphere(40), (a, b) => 2 * Math.asin(Math.min(1, distance(a, b) / 2))],
};

for (const [name, [mesh, exact]] of Object.entries(KNOWN)) {
  test(`distances on a ${name} of 10,000 vertices are within 0.5% on average`, () => {
    const solver = new GeodesicSolver(mesh);
    const points = triples(mesh.positions);
    for (const source of [0, 4321, 9876]) {
      const distances = solver.distancesFrom(source);
      const errors = points.flatMap((point, vertex) => {
        const wanted = exact(point, points[source]);
        return wanted > 1e-9 ? [Math.abs(distances[vertex] / wanted - 1)] : [];
      });
      assert.ok(mean(errors) < 0.005, `mean error ${mean(errors)}`);
    }
  });
}

test('no distance is below the straight line, however rough the mesh', () => {
  const random = seededRandom(7);
  const crumpled = range(5).map(() =>
    mapped(
      grid(15, 15, (u, v) => [9 * u, v, 0]),
      (point) => point.map((value) => value + 0.3 * random()),
    ),
  );
  for (const mesh of [...crumpled, generated('bottle', 0)]) {
    const points = triples(mesh.positions);
    const source = Math.floor(random() * points.length);
    for (const [vertex, value] of geodesicDistances(mesh, source).entries()) {
      assert.ok(Number.isFinite(value) && value >= distance(points[vertex], points[source]) - 1e-5);
    }
  }
});

test('a path goes round a corner, not across the gap', () => {
  const folded = grid(20, 10, (u, v) => (u < 0.5 ? [1 - 2 * u, v, 0] : [0, v, 2 * u - 1]));
  near(geodesicDistances(folded, 0).at(-1), Math.hypot(2, 1), 1e-3);
});

test('seams are no barrier, and other components are out of reach', async () => {
  near(geodesicDistances(await readMesh(fixture('meshes/off_coarse_geodesic.off')), 0), [0, 3, 4]);
  near(Math.max(...geodesicDistances(soup(grid(9, 9, (u, v) => [3 * u, 4 * v, 0])), 0)), 5, 0.01);
  const distances = geodesicDistances(await readMesh(fixture('meshes/off_two_components.off')), 0);
  assert.deepEqual(
    [...distances].map(Number.isFinite),
    range(16).map((vertex) => vertex < 8),
  );
  assert.throws(() => geodesicDistances(sphere(2), 1e6), { code: 'BAD_OPTION' });
});
