// What `compare` says of two meshes that differ.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { decode } from 'fast-png';
import { box, join, lathe } from '../src/demo/solids.js';
import { compare, inspect } from '../src/index.js';
import { circle, plate, rectangle } from './support/cad-parts.js';
import { near } from './support/check.js';
import { folderWith, meshkind } from './support/files.js';
import { generated, mapped, mirrored, scaled, sheet } from './support/meshes.js';

const bracket = ({ bore = 1.7, segments = 64, pockets = [] }) =>
  plate({
    outline: rectangle([60, 40]),
    height: 8,
    holes: [circle([15, 12], bore, segments), circle([48, 9], 3, segments)],
    pockets,
  });
const pocket = { loop: rectangle([10, 6]).map(([x, y]) => [x + 30, y + 25]), depth: 0.5 };
const turned = (mesh) => mapped(mesh, ([x, y, z]) => [100 - y, x, z + 5]);
const REVISED = turned(bracket({ bore: 1.6, segments: 48, pockets: [pocket] }));

test('each changed region has its place, size, area and distance, and tessellation is none', async () => {
  const { relation, copy, distance, meanDistance, changedArea, regions, dimensions, volumes } = await compare(
    bracket({}),
    REVISED,
  );
  assert.deepEqual({ relation, copy, regions: regions.length }, { relation: 'near', copy: false, regions: 2 });
  const [bore, engraving] = regions.toSorted((a, b) => a.distance - b.distance);
  near([distance, engraving.distance, bore.distance], [0.5, 0.5, 0.1], 0.01);
  near(
    [bore.centre, bore.size],
    [
      [88, 15, 9],
      [3.4, 3.4, 8],
    ],
    0.4,
  );
  near(
    [engraving.centre, engraving.size],
    [
      [72, 35, 12.75],
      [6, 10, 0.5],
    ],
    0.4,
  );
  near([bore.area, engraving.area], [2 * Math.PI * 1.7 * 8, 60 + 32 * 0.5], 3);
  near(changedArea, bore.area + engraving.area, 1e-9);
  near(meanDistance, (0.1 * 83 + 0.5 * 62) / 6550, 0.002);
  near(
    dimensions,
    [
      [60, 40, 8],
      [60, 40, 8],
    ],
    1e-3,
  );
  near(volumes[1] - volumes[0], Math.PI * 8 * (1.7 ** 2 - 1.6 ** 2) - 30, 0.5);
});

test('a moved face is the only change, and lengths are millimetres in any unit', async () => {
  const inMetres = (sides) => scaled(box([0, 0, 0], sides), 0.001);
  const { distance, regions, dimensions, scale } = await compare(inMetres([90, 50, 20]), inMetres([90, 50, 20.4]), {
    units: 'm',
  });
  near([distance, scale, regions.length, dimensions[1][2] - dimensions[0][2]], [0.4, 1, 1, 0.4], 1e-3);
  near(regions[0].size, [90, 50, 0.4], 0.5);
});

test('copies have no changed region, different shapes no distance, and a plate contains its part', async () => {
  const same = await compare(bracket({}), turned(bracket({ segments: 16 })));
  assert.deepEqual(
    { relation: same.relation, regions: same.regions, area: same.changedArea },
    { relation: 'copy', regions: [], area: 0 },
  );
  const other = await compare(generated('chair', 1), sheet);
  assert.deepEqual(
    { relation: other.relation, distance: other.distance, volume: other.volumes[1] },
    { relation: 'different', distance: undefined, volume: null },
  );
  const both = join([bracket({}), turned(bracket({}))]);
  const [held, holding] = [await compare(bracket({}), both), await compare(both, bracket({}))];
  assert.deepEqual(
    { held: held.relation, holding: holding.relation, occurrences: held.occurrences },
    { held: 'within', holding: 'contains', occurrences: 2 },
  );
});

test('a wider bore is a revision, though each holds most of the other, and light supports are not', async () => {
  assert.equal((await compare(bracket({ bore: 6 }), bracket({ bore: 7 }))).relation, 'near');
  const fins = [5, 25, 35, 55].map((x) => box([x, 30, -5], [0.4, 18, 5]));
  assert.equal((await compare(bracket({}), join([bracket({}), ...fins]))).relation, 'within');
});

test('a volume leaves out cavities, and does not depend on which way a separate body is wound', async () => {
  const shell = join([box([0, 0, 0], [4, 4, 4]), mirrored(box([0, 0, 1], [2, 2, 2]))]);
  const apart = join([box([0, 0, 0], [4, 4, 4]), mirrored(box([10, 0, 1], [2, 2, 2]))]);
  const facts = await inspect([shell, mirrored(shell), apart, sheet]);
  near(
    facts.slice(0, 3).map(({ volume }) => volume),
    [56, 56, 72],
    1e-4,
  );
  assert.equal(facts[3].volume, null);
});

test('a cavity is inside another surface, and not merely within its bounding box', async () => {
  const cup = lathe([
    [3, 0],
    [3, 4],
    [2, 4],
    [2, 0.5],
  ]);
  const [peg, block] = [box([0, 0, 1], [1, 1, 1]), box([0, 0, -2], [10, 10, 10])];
  const [alone, withPeg, twoCavities] = await inspect([
    cup,
    join([cup, mirrored(peg)]),
    join([block, mirrored(cup), mirrored(peg)]),
  ]);
  near(withPeg.volume, alone.volume + 1, 1e-3);
  near(twoCavities.volume, 1000 - alone.volume - 1, 1e-3);
});

test('the report is one page that colours the changes, keeps names as text, and replaces no other file', async () => {
  const folder = folderWith({
    'old.stl': bracket({}),
    'a&b.stl': REVISED,
    'same.stl': bracket({ segments: 20 }),
    'notes.txt': 'mine',
  });
  const reportOn = async (second) => {
    const { stdout } = await meshkind(folder, `compare old.stl ${second} --report out.html`);
    const page = readFileSync(joinPath(folder, 'out.html'), 'utf8');
    const pictures = [...page.matchAll(/src="data:image\/png;base64,([^"]+)"/g)].map(
      ([, text]) => decode(Buffer.from(text, 'base64')).data,
    );
    const isColoured = (data) => data.some((red, at) => at % 4 === 0 && red > data[at + 2] + 60);
    return { stdout, page, coloured: pictures.filter(isColoured).length, pictures: pictures.length };
  };
  const { stdout, page, coloured, pictures } = await reportOn('a&b.stl');
  assert.match(stdout, /a&b.stl is near old.stl, but differs: up to 0.5 mm apart[\s\S]*changed regions +2/);
  assert.deepEqual({ coloured, pictures }, { coloured: 8, pictures: 8 });
  assert.match(page, /a&amp;b\.stl/);
  assert.doesNotMatch(page, /<script|(src|href)="(?!data:)/);
  assert.equal((await reportOn('same.stl')).coloured, 0);
  assert.notEqual((await meshkind(folder, 'compare old.stl same.stl --report notes.txt')).status, 0);
  assert.equal(readFileSync(joinPath(folder, 'notes.txt'), 'utf8'), 'mine');
  await assert.rejects(compare(sheet, sheet, { tolerance: -1 }), { code: 'BAD_OPTION' });
});
