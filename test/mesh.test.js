import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mean, range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, join } from '../src/demo/solids.js';
import { withKernels } from '../src/kernels/kernels.js';
import { inspectMesh } from '../src/mesh/inspect.js';
import { unloadMesh } from '../src/mesh/loaded.js';
import { createMesh } from '../src/mesh/mesh.js';
import { loadOriented } from '../src/mesh/orient.js';
import { samplePoints } from '../src/mesh/sample.js';
import { randomRotation } from '../src/mesh/transform.js';
import { fixture, near } from './support/check.js';
import {
  brick,
  clean,
  cube,
  flipped,
  grid,
  linearlyMapped,
  mapped,
  reordered,
  scaled,
  sheet,
  signedVolume,
  soup,
  sphere,
  triples,
} from './support/meshes.js';
import { factsOf } from './support/read.js';

test('cleaning counts the defects of known files', async () => {
  const expected = {
    'off_double_sided.off': { doubledFaces: 12, watertight: true },
    'off_zero_area_faces.off': { degenerateFaces: 2, watertight: true },
    'off_nonmanifold_fin.off': { nonManifoldEdges: 1, boundaryEdges: 6, components: 1 },
    'off_two_components.off': { components: 2, watertight: true },
    'obj_uv_seams.obj': { components: 1, watertight: true },
  };
  for (const [name, wanted] of Object.entries(expected)) {
    const facts = await factsOf(name, fixture(`meshes/${name}`));
    assert.deepEqual({ ...facts, ...wanted }, facts);
  }
});

test('shuffled, flipped and doubled soup becomes closed solids that face outwards', () => {
  const solids = join([brick, box([5, 0, 0], [1, 1, 2])]);
  for (const seed of range(20)) {
    const random = seededRandom(seed);
    const mesh = clean(reordered(flipped(soup(join([solids, solids])), random), random));
    assert.deepEqual(
      [mesh.positions.length / 3, mesh.indices.length / 3, inspectMesh(mesh).boundaryEdges],
      [16, 24, 0],
    );
    near(signedVolume(withKernels((kernels) => unloadMesh(kernels, loadOriented(kernels, mesh)))), 8);
  }
});

test('a surface with only one side keeps all its faces', () => {
  const strip = grid(40, 2, (u, v) => {
    const radius = 2 + (v - 0.5) * Math.cos(Math.PI * u);
    return [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), (v - 0.5) * Math.sin(Math.PI * u)];
  });
  const mesh = clean(strip);
  assert.deepEqual([mesh.indices.length / 3, inspectMesh(mesh).boundaryEdges], [160, 80]);
});

test('moments match closed forms, at any rotation and scale', () => {
  near(
    clean(sphere(30)).moments.extents,
    [1, 1, 1].map(() => Math.sqrt(1 / 3)),
    1e-3,
  );
  for (const scale of [1e-15, 1, 1e15]) {
    const { area, extents } = clean(scaled(linearlyMapped(sheet, randomRotation(seededRandom(3))), scale)).moments;
    near(area / scale ** 2, 2);
    near(
      extents.map((extent) => extent / scale),
      [2 / Math.sqrt(12), 1 / Math.sqrt(12), 0],
      1e-3,
    );
  }
});

test('a distant stray vertex or sliver does not spoil the shape', () => {
  const stray = { positions: [...brick.positions, 1e4, 0, 0, Number.NaN, 0, 0], indices: [...brick.indices, 8, 8, 8] };
  near(clean(stray).moments.extents, clean(brick).moments.extents, 1e-3);
  near(clean(mapped(brick, ([x, y, z]) => [x + 5e8, y, z])).moments.area, 22);
});

test('samples fall by area, and every leading part is even', () => {
  const count = 4096;
  const points = withKernels((kernels) =>
    kernels.view(Float32Array, samplePoints(kernels, loadOriented(kernels, clean(brick)), count, 0), 6 * count).slice(),
  );
  for (const [length, tolerance] of [
    [count, 0.002],
    [256, 0.05],
  ]) {
    const shares = range(3).map((axis) =>
      mean(points.subarray((3 + axis) * count, (3 + axis) * count + length).map(Math.abs)),
    );
    near(shares, [12 / 22, 6 / 22, 4 / 22], tolerance);
  }
  near(3 * mean(points.subarray(0, 3 * count).map((value) => value * value)), 1, 0.01);
});

test('random rotations are proper and have no favourite direction', () => {
  const random = seededRandom(4);
  const rotations = range(4000).map(() => randomRotation(random));
  near(signedVolume(linearlyMapped(cube, rotations[0])), 1);
  near(
    triples(rotations[0]).map((row) => Math.hypot(...row)),
    [1, 1, 1],
  );
  for (const entry of range(9)) {
    near(mean(rotations.map((matrix) => matrix[entry])), 0, 0.04);
    near(mean(rotations.map((matrix) => matrix[entry] ** 2)), 1 / 3, 0.02);
  }
});

test('unsound arrays are refused', () => {
  const { positions } = sheet;
  for (const indices of [
    [0, 1],
    [0, 1, 4],
    [0, 1, -1],
    [0, 1, 1.5],
  ])
    assert.throws(() => createMesh({ positions, indices }), { code: 'MALFORMED' });
  assert.throws(() => createMesh({ ...sheet, positions: positions.with(0, Number.NaN) }), /coordinates NaN/);
});
