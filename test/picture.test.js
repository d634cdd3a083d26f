import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode } from 'fast-png';
import { range, sum } from '../src/base/arrays.js';
import { collect } from '../src/base/async.js';
import { seededRandom } from '../src/base/random.js';
import { createMesh } from '../src/mesh/mesh.js';
import { drawMesh } from '../src/mesh/picture.js';
import { openSides, upAxis } from '../src/mesh/upright.js';
import { processMeshes } from '../src/node/run/process-files.js';
import { near } from './support/check.js';
import { folderWith } from './support/files.js';
import { brick, cube, flipped, grid, mapped, scaled, sphere, subdivided } from './support/meshes.js';

function pixels(mesh, options) {
  const { data, palette } = decode(drawMesh(createMesh(mesh), options));
  return Array.from(data, (entry) => palette[entry]);
}

/** The share of the values that differ by more than a shade or two. */
const changed = (a, b) =>
  a.flat().filter((value, at) => Math.abs(value - b[at >> 2][at & 3]) > 6).length / (4 * a.length);

test('a sphere is a solid, antialiased disc on a clear ground', () => {
  const alphas = pixels(sphere(24), { size: 100 }).map((colour) => colour[3] / 255);
  assert.equal(alphas.length, 100 * 100);
  near(sum(alphas) / (Math.PI * 46 ** 2), 1, 0.01);
  for (const [at, alpha] of alphas.entries()) {
    const radius = Math.hypot((at % 100) - 49.75, Math.floor(at / 100) - 49.75);
    if (Math.abs(radius - 46) > 1.5) assert.equal(alpha, Number(radius < 46));
  }
  assert.ok(alphas.filter((alpha) => alpha > 0 && alpha < 1).length > 100);
});

test('a cube shows three walls, each in its own shade, with the top lightest', () => {
  const image = pixels(cube, { size: 100 });
  const [top, left, right] = [
    [50, 20],
    [30, 60],
    [75, 60],
  ].map(([x, y]) => image[100 * y + x][1]);
  assert.ok(top > left + 15 && left > right + 15, `${[top, left, right]}`);
});

test('winding, scale, tessellation and the up convention do not change a picture', () => {
  const plain = pixels(brick);
  for (const other of [
    pixels(flipped(brick, seededRandom(1))),
    pixels(scaled(brick, 1e-20)),
    pixels(scaled(brick, 1e20)),
    pixels(subdivided(brick)),
    pixels(
      mapped(brick, ([x, y, z]) => [x, z, -y]),
      { up: 'y' },
    ),
  ])
    assert.ok(changed(plain, other) < 0.002);
  assert.ok(changed(plain, pixels(brick, { up: 'y' })) > 0.1);
});

test('a mesh with no area gives an empty picture', () => {
  for (const positions of [range(9).fill(1), [0, 0, 0, 0, 0, 1, 0, 0, 2]])
    assert.equal(sum(pixels({ positions }).map((colour) => colour[3])), 0);
});

test('up is told by the standard, the ground, custom, or how the mesh was made', () => {
  const moved = (mesh, shift) => createMesh(mapped(mesh, (point) => point.map((value, axis) => value + shift[axis])));
  const ball = mapped(sphere(9), ([x, y, z]) => [x + 0.3 * y, y + 0.2 * z, z + 0.1 * x]);
  for (const [mesh, shift, format, up] of [
    [brick, [0, 0, 0], 'glTF', 'y'],
    [brick, [0, 0, 0], 'OBJ', 'z'],
    [brick, [0, 1, -1.5], 'STL', 'y'],
    [brick, [0.5, 1, 0], 'OBJ', 'y'],
    [brick, [0.5, 1, 0], 'STL', 'z'],
    [brick, [5, 5, 5], 'OFF', 'z'],
    [ball, [5, 5, 5], 'OFF', 'y'],
  ])
    assert.equal(upAxis(moved(mesh, shift), format), up, `${format} moved by ${shift}`);
});

test('a seat is seen from the side away from its back', () => {
  const seat = (side) => createMesh(grid(8, 8, (u, v) => [u, Math.max(0, v - 0.5), side * Math.min(v, 0.5)]));
  assert.deepEqual([openSides(seat(-1), 'y')[1], openSides(seat(1), 'y')[1]], [1, -1]);
});

test('the picture task draws each file, and a bad one costs only itself', async () => {
  const folder = folderWith({ 'a.stl': '', 'b.stl': brick });
  const [bad, good] = await collect(processMeshes(folder, { kind: 'picture' }, { jobs: 1 }));
  assert.equal(bad.error.code, 'UNKNOWN_FORMAT');
  assert.deepEqual([good.path, good.up, decode(good.png).width], [join(folder, 'b.stl'), 'z', 192]);
});
