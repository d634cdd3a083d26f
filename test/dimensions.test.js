import assert from 'node:assert/strict';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { collect } from '../src/base/async.js';
import { seededRandom } from '../src/base/random.js';
import { box, join } from '../src/demo/solids.js';
import { fingerprint } from '../src/descriptors/fingerprint.js';
import { describeForSearch } from '../src/descriptors/search-facts.js';
import { describe } from '../src/index.js';
import { randomRotation } from '../src/mesh/transform.js';
import { searchableTask } from '../src/node/run/describe-items.js';
import { processMeshes } from '../src/node/run/process-files.js';
import { near } from './support/check.js';
import { folderWith } from './support/files.js';
import { clean, cylinder, generated, linearlyMapped, mapped, reordered, sheet, sphere } from './support/meshes.js';

const dimensions = (mesh) => describeForSearch(clean(mesh)).dimensions;
const block = box([0, 0, 0], [20, 30, 40]);
const wedge = {
  positions: [0, 0, 0, 40, 0, 0, 0, 30, 0, 0, 0, 50, 40, 0, 50, 0, 30, 50],
  indices: [0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5],
};
const SHAPES = {
  block: [block, [40, 30, 20]],
  cube: [box([0, 0, 0], [10, 10, 10]), [10, 10, 10]],
  bracket: [join([box([0, 0, 0], [50, 20, 2]), box([-24, 0, 2], [2, 20, 28])]), [50, 30, 20]],
  wedge: [wedge, [50, 40, 30]],
  sheet: [sheet, [2, 1, 0]],
};

for (const [name, [mesh, sides]] of Object.entries(SHAPES)) {
  test(`a ${name} has its own sides as saved and in any pose`, () => {
    near(dimensions(mesh), sides, 1e-4);
    for (const random of range(20).map((seed) => seededRandom(seed)))
      near(dimensions(reordered(linearlyMapped(mesh, randomRotation(random)), random)), sides, 1e-3);
  });
}

test('round shapes are measured along their axes', () => {
  const egg = mapped(sphere(16), ([x, y, z]) => [x, 2 * y, 3 * z]);
  near(dimensions(cylinder), [3, 2, 2], 1e-5);
  near(dimensions(linearlyMapped(cylinder, randomRotation(seededRandom(1)))), [3, 2, 2], 0.05);
  near(dimensions(linearlyMapped(egg, randomRotation(seededRandom(2)))), [6, 4, 2], 1e-3);
});

test('describing for a library leaves the fingerprint as it is', () => {
  const mesh = clean(generated('dog', 1));
  assert.deepEqual(describeForSearch(mesh).values, fingerprint(mesh));
});

test("dimensions are in millimetres, and a library's cache entry serves other commands but not the reverse", async () => {
  const folder = folderWith({ 'a.stl': block });
  const [path, options] = [joinPath(folder, 'a.stl'), { cache: joinPath(folder, 'cache'), units: 'cm' }];
  const forLibrary = async () => (await collect(processMeshes(path, searchableTask(options), options)))[0];
  await describe(path, options);
  assert.equal((await forLibrary()).cached, false);
  const [again, [plain]] = [await forLibrary(), await describe(path, options)];
  assert.equal(again.cached, true);
  assert.deepEqual(again.dimensions, [400, 300, 200]);
  assert.equal(plain.cached, true);
  assert.equal('sketch' in plain, false);
});
