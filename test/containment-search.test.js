import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join as joinPath } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { join } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { index, search } from '../src/index.js';
import { withLibrary } from '../src/node/store/library/database.js';
import { valueFrom } from '../src/node/store/transaction.js';
import { folderWith } from './support/files.js';
import { cube, scaled } from './support/meshes.js';
import { figure, flange, grownOut, moved, posed, supported } from './support/prints.js';

const plate = (...meshes) => join(meshes.map((mesh, place) => moved(posed(mesh, place), [100 * place, 0, 0])));

async function indexed(files) {
  const folder = folderWith(files);
  const library = joinPath(folder, '.library');
  await index(folder, library);
  const found = async (name, options) =>
    Object.fromEntries(
      (await search(library, joinPath(folder, name), options)).map(({ path, occurrences }) => [
        basename(path),
        occurrences,
      ]),
    );
  return { folder, library, found };
}

test('a search finds the meshes that hold a query and those that it holds, and neither copies nor strangers', async () => {
  const { found } = await indexed({
    ...Object.fromEntries(range(3).map((seed) => [`figure-${seed}.stl`, figure(seed)])),
    'copy.stl': posed(figure(0), 5),
    'supported.stl': posed(scaled(supported(figure(0)), 2), 1),
    'fused.stl': grownOut(figure(0)),
    'other.stl': supported(figure(1)),
    'flange.stl': flange(),
    'cube.stl': cube,
    'plate.stl': plate(figure(0), flange({ sides: 96 }), flange({ sides: 96 })),
  });
  assert.deepEqual(await found('figure-0.stl', { containing: true }), {
    'supported.stl': 1,
    'fused.stl': 1,
    'plate.stl': 1,
  });
  assert.deepEqual(await found('flange.stl', { containing: true }), { 'plate.stl': 2 });
  assert.deepEqual(await found('plate.stl', { within: true }), { 'figure-0.stl': 1, 'copy.stl': 1, 'flange.stl': 2 });
  assert.deepEqual(await found('figure-2.stl', { containing: true }), {});
  assert.deepEqual(await found('cube.stl', { containing: true }), {});
});

test('a hit whose file is gone is a warning, and an edited file leaves no postings behind', async () => {
  const { folder, library, found } = await indexed({
    'figure.stl': figure(0),
    'a.stl': supported(figure(0)),
    'b.stl': grownOut(figure(0)),
  });
  const warnings = [];
  rmSync(joinPath(folder, 'a.stl'));
  assert.deepEqual(await found('figure.stl', { containing: true, onWarning: (text) => warnings.push(text) }), {
    'b.stl': 1,
  });
  assert.match(warnings.join(), /a\.stl may be a hit/);
  writeFileSync(joinPath(folder, 'b.stl'), WRITERS.stl(cube));
  await index(folder, library);
  const postingsIn = (path) =>
    withLibrary(path, false, (database) => valueFrom(database, 'SELECT count(*) FROM postings'));
  assert.equal(
    await postingsIn(library),
    await postingsIn((await indexed({ 'figure.stl': figure(0), 'b.stl': cube })).library),
  );
});
