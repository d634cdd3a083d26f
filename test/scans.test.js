import assert from 'node:assert/strict';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, join } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { FINGERPRINT_RECIPE } from '../src/descriptors/descriptors.js';
import { classify, describe, evaluate, index, inspect, readMesh, search, tidy, train } from '../src/index.js';
import { createCloud } from '../src/mesh/cloud.js';
import { createMesh, usedBounds } from '../src/mesh/mesh.js';
import { principalAxes } from '../src/mesh/moments.js';
import { randomRotation } from '../src/mesh/transform.js';
import { dot, unit } from '../src/mesh/vector.js';
import { cleanCloud } from '../src/points/clean-cloud.js';
import { depthScan, simulateScans } from '../src/points/scans.js';
import { splitScene } from '../src/points/scene/objects.js';
import { near } from './support/check.js';
import { pointsOn, xyz } from './support/clouds.js';
import { folderWith } from './support/files.js';
import { clean, examples, generated, linearlyMapped, mapped, sphere, triples } from './support/meshes.js';

const KINDS = ['chair', 'mug', 'person'];
const GROUND = { positions: [-5, -4, 0, 5, -4, 0, 5, 4, 0, -5, 4, 0], indices: [0, 1, 2, 0, 2, 3] };
const { model } = await train(examples(KINDS, 8));
const scanOf = (mesh, seed) => ({ points: depthScan(clean(mesh), unit([1, 2, 1.5]), seededRandom(seed)) });
const labelsOf = (results) => results.map(({ label }) => label);

test('a model of meshes classifies clouds, from arrays and from files', async () => {
  const clouds = KINDS.map((kind) => pointsOn(generated(kind, 50), 3000));
  const folder = folderWith(Object.fromEntries(KINDS.map((kind, place) => [`${kind}.xyz`, xyz(clouds[place])])));
  const results = await classify(model, [...clouds, folder, await readMesh(joinPath(folder, 'mug.xyz'))]);
  assert.deepEqual(labelsOf(results), [...KINDS, ...KINDS, 'mug']);
  assert.ok(results.every(({ hint }) => hint === undefined));
});

test('clouds of 100 points are learned and recognised', async () => {
  const dataset = KINDS.flatMap((label) =>
    range(12).map((seed) => ({ label, mesh: pointsOn(generated(label, seed), 100) })),
  );
  assert.ok((await evaluate(dataset, { folds: 3, rotate: true })).accuracy > 0.9);
});

test('a simulated scan of a ball is the cap that faces the camera', () => {
  const points = triples(depthScan(clean(sphere(20)), [0, 0, 1], seededRandom(1)));
  for (const point of points) near(Math.hypot(...point), 1, 0.04);
  assert.ok(points.length > 500 && points.every(([, , z]) => z > 0));
});

test("a slanted board's scan has the board's normals, and not those of the planes that its rows of rays span", () => {
  const eye = unit([1, 0, 0.6]);
  const board = clean(GROUND);
  for (const seed of range(6)) {
    const scan = { positions: depthScan(board, eye, seededRandom(seed)) };
    const { surface, moments } = cleanCloud(scan, { isScan: true });
    const across = principalAxes(moments.covariance)[2];
    const sound = triples(surface.directions).filter((normal) => Math.abs(dot(normal, across)) > 0.9);
    assert.ok(sound.length > 0.97 * surface.weights.length, `seed ${seed}: ${sound.length} sound normals`);
  }
});

test('of the scans that train, some are nearly true and some ripple as a depth camera does, which thinning leaves', () => {
  const thicknesses = simulateScans(clean(GROUND), 24).map(({ moments: { extents } }) => extents[2] / extents[0]);
  assert.ok(thicknesses.filter((thickness) => thickness < 0.01).length >= 6, `${thicknesses}`);
  assert.ok(thicknesses.filter((thickness) => thickness > 0.02).length >= 3, `${thicknesses}`);
  assert.ok(Math.max(...thicknesses) < 0.1, `${thicknesses}`);
});

test('points drawn from the faces of a sheet are no scan, and its depth scan is one', () => {
  const isOneSided = (points) => cleanCloud(createCloud(points)).isOneSided;
  assert.equal(isOneSided(pointsOn(GROUND, 2000)), false);
  assert.equal(isOneSided(scanOf(GROUND, 0)), true);
});

test('a model that learned no scans says so, and one that did recognises them', async () => {
  const scans = KINDS.map((kind, seed) => scanOf(generated(kind, 60), seed));
  for (const { hint } of await classify(model, scans)) assert.match(hint, /--scans/);
  const { model: scanned } = await train(examples(KINDS, 8), { scans: true });
  const results = await classify(scanned, scans);
  assert.deepEqual(labelsOf(results), KINDS);
  assert.ok(
    results.every(({ hint, nearest }) => !hint && new Set(nearest.map(({ path }) => path)).size === nearest.length),
  );
  assert.equal(scanned.summary.meshes, 24);
  assert.deepEqual(scanned.recipe, { ...FINGERPRINT_RECIPE, expectsScans: true });
});

test("a mesh's scans never vouch for it: labels drawn at random stay at chance", async () => {
  const dataset = examples(['chair'], 30).map((example, row) => ({ ...example, label: `${row % 3}` }));
  assert.ok((await train(dataset, { scans: true })).model.summary.heldOutAccuracy < 0.65);
  assert.ok((await evaluate(dataset, { scans: true, folds: 3 })).accuracy < 0.65);
});

test('a scan finds its mesh in a library, and what needs faces says so for that file', async () => {
  const meshes = Object.fromEntries(KINDS.map((kind) => [`${kind}.stl`, generated(kind, 7)]));
  const folder = folderWith({ ...meshes, 'mug.xyz': xyz(pointsOn(meshes['mug.stl'], 2000)) });
  const library = joinPath(folderWith(), 'a.library');
  await index(folder, library);
  const [first] = await search(library, pointsOn(meshes['chair.stl'], 4000));
  assert.match(first.path, /chair\.stl$/);
  for (const [seed, kind] of KINDS.entries())
    assert.ok((await search(library, scanOf(meshes[`${kind}.stl`], seed)))[0].path.endsWith(`${kind}.stl`), kind);
  const failed = (await describe(folder, { descriptor: 'patches' })).filter(({ error }) => error);
  assert.equal(failed.length, 1);
  assert.match(failed[0].error.message, /point cloud.*need faces/);
  const [{ vertices, triangles }] = await inspect(joinPath(folder, 'mug.xyz'));
  assert.deepEqual({ vertices, triangles }, { vertices: 2000, triangles: 0 });
  await assert.rejects(train(folder, { scans: true, method: 'bof-svm' }), { code: 'BAD_OPTION' });
});

test("a mesh's own vertices are no spare of it", async () => {
  const mug = generated('mug', 1);
  const { spares } = await tidy(folderWith({ 'mug.stl': mug, 'mug.ply': WRITERS.ply({ ...mug, indices: [] }) }));
  assert.deepEqual(spares, []);
});

/** So tall, with the middle of its foot at x on the plane z = 0. */
function standing(kind, x, height) {
  const mesh = generated(kind, 3);
  const { low, high } = usedBounds(Float64Array.from(mesh.positions), Uint32Array.from(mesh.indices));
  const scale = height / (high[2] - low[2]);
  const foot = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2]];
  return mapped(mesh, (point) => point.map((value, axis) => scale * (value - foot[axis]) + (axis === 0 ? x : 0)));
}

test('a scene in any orientation gives its objects, the largest first, each with its place', () => {
  const solids = [box([-2, 0, 0], [1, 1, 1]), box([2, 1, 0], [2, 1.5, 2])];
  const turn = randomRotation(seededRandom(5));
  const centres = triples(linearlyMapped({ positions: [2, 1, 1, -2, 0, 0.5] }, turn).positions);
  const noise = seededRandom(6);
  const scenes = [GROUND, box([0, 0, -0.2], [10, 8, 0.2])].map((ground) =>
    linearlyMapped(join([ground, ...solids]), turn),
  );
  const scan = pointsOn(scenes[0], 20_000).points.map((value) => value + 0.02 * (noise() - 0.5));
  for (const scene of [...scenes.map(createMesh), createCloud({ points: scan })])
    near(
      splitScene(scene).map(({ location }) => location.centre),
      centres,
      0.1,
    );
  for (const scene of scenes) assert.equal(splitScene(createMesh(scene))[0].mesh.indices.length, 36);
  assert.throws(() => splitScene(createMesh(GROUND)), { code: 'NO_SURFACE' });
});

test('points that noise lifts off a table are no object, however widely they are spread', () => {
  const random = seededRandom(7);
  const noisy = (scale) => scale * (random() + random() + random() - 1.5);
  const table = triples(pointsOn(GROUND, 20_000).points).flatMap(([x, y], point) => [
    x,
    y,
    point % 200 === 0 ? 0.03 : noisy(0.012),
  ]);
  const objects = splitScene(createCloud({ points: [...table, ...pointsOn(box([0, 0, 0], [1, 1, 1]), 2000).points] }));
  near(
    objects.map(({ location }) => location.centre),
    [[0, 0, 0.5]],
    0.05,
  );
});

test('classify names the objects of a scene, and each can be named again', async () => {
  const path = joinPath(
    folderWith({ 'room.stl': join([GROUND, standing('mug', -2, 0.6), standing('chair', 2, 2.5)]) }),
    'room.stl',
  );
  const results = await classify(model, path, { scene: true });
  assert.deepEqual(labelsOf(results), ['chair', 'mug']);
  assert.equal(results[1].path, `${path}#2`);
  near(results[1].location.centre, [-2, 0, 0.3], 1e-3);
  assert.deepEqual(await classify(model, `${path}#2`, { scene: true }), [results[1]]);
});

test("an object is no copy of the scene that it stands in, though their files' bytes are the same", async () => {
  const room = join([GROUND, standing('chair', 2, 2.5)]);
  const folder = folderWith({ 'meshes/room.stl': room, 'query.stl': room });
  const library = joinPath(folder, 'meshes.db');
  await index(joinPath(folder, 'meshes'), library);
  const [hit] = await search(library, joinPath(folder, 'query.stl'), { scene: true });
  assert.ok(!['copy', 'variant'].includes(hit.relation), hit.relation);
});
