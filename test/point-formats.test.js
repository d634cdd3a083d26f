// Open3D, NumPy and laspy wrote the files in fixtures/points, from the grid below and one hole.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { range } from '../src/base/arrays.js';
import { MeshkindError } from '../src/base/errors.js';
import { seededRandom } from '../src/base/random.js';
import { FINGERPRINT_RECIPE } from '../src/descriptors/descriptors.js';
import { describeShape } from '../src/descriptors/shapes.js';
import { findMeshes } from '../src/node/inputs/find-meshes.js';
import { fixture, near } from './support/check.js';
import { placesOf } from './support/clouds.js';
import { folderWith } from './support/files.js';
import { glb, gltfParts, zip } from './support/formats.js';
import { mutated } from './support/mutations.js';
import { read } from './support/read.js';

const GRID = range(40).map((k) => [k % 5, Math.floor(k / 5) * 0.25, ((k * k) % 7) * 0.5]);
const NORMAL = [0, 0.6, 0.8];
const rows = (line, end = '\n') => GRID.map(line).join(end) + end;
const plyOf = (names, line) =>
  `ply\nformat ascii 1.0\nelement vertex 40\n${names.map((name) => `property float ${name}\n`).join('')}element face 0\nproperty list uchar int vertex_indices\nend_header\n${rows(line)}`;
const commas = (point) => point.map((value) => value.toFixed(2).replace('.', ','));
const gltfPoints = gltfParts({ positions: GRID.flat(), indices: [0, 1, 2] });
gltfPoints.json.meshes[0].primitives = [{ attributes: { POSITION: 0 }, mode: 0 }];
const gltfNormals = gltfParts({ positions: [...GRID.flat(), ...GRID.flatMap(() => NORMAL)], indices: [0, 1, 2] });
const [allRows] = gltfNormals.json.accessors;
gltfNormals.json.accessors = [0, 12 * GRID.length].map((byteOffset) => ({
  ...allRows,
  count: GRID.length,
  byteOffset,
}));
gltfNormals.json.meshes[0].primitives = [{ attributes: { POSITION: 0, NORMAL: 1 }, mode: 0 }];

const BARE = [
  ['plain.xyz', rows((point) => point.join(' '))],
  ['colours.txt', rows((point) => `${point.join('\t')}\t200\t100\t0`, '\r\n')],
  ['two-scans.pts', `25\n${rows((point, k) => `${k === 25 ? '15\n' : ''}${point.join(' ')} -1024 1 2 3`)}`],
  ['commas.csv', rows((point) => point.join(', '))],
  ['named.csv', `Scan of 3 May\n\nid,Z (m),label,"X (m)",Y (m)\n${rows(([x, y, z], k) => `${k},${z},wall,${x},${y}`)}`],
  ['german.csv', `\ufeffx;y;z\n${rows((point) => commas(point).join(';'))}`],
  ['quoted.csv', `x,y,z\n${rows((point) => `"${commas(point).join('","')}"`)}`],
  ['pandas.csv', `,x,y,z\n${rows((point, k) => `${k},${point}`)}`],
  ['pandas.tsv', `\tx\ty\tz\n${rows((point, k) => [k, ...point].join('\t'))}`],
  ['r.csv', `"","x","y","z"\n${rows((point, k) => `"${k + 1}",${point}`)}`],
  ['r.txt', `"x" "y" "z"\n${rows((point, k) => `"${k + 1}" ${point.join(' ')}`)}`],
  ['names.csv', `name,x,y,z\n${rows((point, k) => `Point ${k},${point} # seen`)},,,\n`],
  ['names.tsv', `Point name\tx\ty\tz\n${rows((point, k) => [`Point ${k}`, ...point].join('\t'))}`],
  ['names.txt', `name x y z\n${rows((point, k) => `"Point ${k}" ${point.join(' ')}`)}`],
  ['notes.csv', `note,x,y,z,i\n${rows((point, k) => `${k % 9 ? 'wall' : ''},${point},7`)}`],
  ['aligned.txt', `x\t\ty\t\tz\n${rows((point) => point.join('\t'))}`],
  ['holes.asc', `//X Y Z\nnan nan nan\n${rows((point) => point.join(' '))}`],
  ['vertices.obj', rows((point) => `v ${point.join(' ')}`)],
  ['vertices.off', `OFF\n40 0 0\n${rows((point) => point.join(' '))}`],
  ['text.ply', plyOf(['x', 'y', 'z'], (point) => point.join(' '))],
  ['points.glb', glb(gltfPoints)],
];
const WITH_NORMALS = [
  ...['text.pcd', 'binary.pcd', 'compressed.pcd', 'binary.ply', 'rows.npy', 'columns.npy'].map((name) => [
    name,
    fixture(`points/${name}`),
  ]),
  ['after-colours.xyz', rows((point) => [...point, 9, 9, 9, ...NORMAL].join(' '))],
  ['normals.glb', glb(gltfNormals)],
  ['normals.obj', rows((point) => `v ${point.join(' ')}\nvn ${NORMAL.join(' ')}`)],
];
const MAPS = readdirSync(new URL('fixtures/points', import.meta.url))
  .filter((name) => name.startsWith('map'))
  .map((name) => [name, fixture(`points/${name}`)]);
const ALL = [...BARE, ...WITH_NORMALS, ...MAPS].map(([name, content]) => [name, Buffer.from(content)]);

test('every format gives the same points, in chunks of any size, and its normals where it has them', async () => {
  for (const file of [...BARE, ...WITH_NORMALS])
    for (const chunkBytes of [7, Infinity]) {
      const cloud = await read(...file, chunkBytes);
      near(placesOf(cloud), GRID.flat());
      assert.equal(cloud.indices.length, 0);
      near(cloud.normals ?? [], BARE.includes(file) ? [] : GRID.flatMap(() => NORMAL));
    }
});

test('map coordinates keep their millimetres, even after a miss written as zeros', async () => {
  const places = GRID.map(([x, y, z]) => [500_000 + x / 1000, 5_400_000 + y, 300 + z]);
  for (const file of MAPS) near(placesOf(await read(...file)), places.flat());
  const text = `0 0 0\n${places.map((point) => point.join(' ')).join('\n')}`;
  near(placesOf(await read('map.xyz', text)).slice(3), places.flat());
});

test("a survey's point numbers are no coordinate, but a grid's whole x is", async () => {
  const places = GRID.map(([x, y, z]) => [x + 0.5, y, z]);
  const surveyed = rows((_, k) => `${k + 1} ${places[k].join(' ')}`);
  near(placesOf(await read('survey.xyz', surveyed)), places.flat());
  const grid = rows(([, , z], k) => `${k} 0 ${z} 0.5`);
  near(
    placesOf(await read('grid.xyz', grid)),
    GRID.flatMap(([, , z], k) => [k, 0, z]),
  );
});

test('Gaussian splats are their centres, less the nearly invisible', async () => {
  const names = ['x', 'y', 'z', 'opacity', 'scale_0'];
  const cloud = await read(
    'splats.ply',
    plyOf(names, (point, k) => `${point.join(' ')} ${k < 30 ? 2 : -8} -3`),
  );
  near(placesOf(cloud), GRID.slice(0, 30).flat());
});

const TABLES = {
  'labels.csv': `path,label\n${rows((_, k) => `${k}.stl,chair`)}`,
  'numbered.csv': rows((_, k) => `${k},${k % 3},${k % 2}`),
  'sizes.csv': `width,depth,mass\n${rows((point) => point.join(','))}`,
  'features.txt': rows((point) =>
    range(20)
      .flatMap(() => point)
      .join(' '),
  ),
  'unquoted.txt': `name x y z\n${rows((point, k) => `Point ${k} ${point.join(' ')}`)}`,
  'README.txt': 'Version 1 2 3\n1 2 3\n',
  'values.npy': Buffer.from(fixture('points/rows.npy').toString('latin1').replace('(41, 6)', '(123,2)'), 'latin1'),
};

test('a table that is no cloud is refused by name, and passed over in a folder or an archive', async () => {
  for (const [name, content] of Object.entries(TABLES))
    await assert.rejects(read(name, content), { code: 'UNKNOWN_FORMAT' }, name);
  const clouds = { 'a.csv': BARE[3][1], 'b.npy': fixture('points/rows.npy'), 'c.txt.gz': gzipSync(BARE[0][1]) };
  const files = { ...TABLES, ...clouds };
  const { meshes } = await findMeshes(folderWith({ ...files, 'z.zip': zip(files) }));
  assert.deepEqual(
    meshes.map(({ path }) => basename(path)),
    [...Object.keys(clouds), ...Object.keys(clouds)],
  );
});

test('a damaged cloud is refused with its cause', async () => {
  const cases = [
    ['a.xyz', '0 0 0\n1 1 1\n', 'NO_SURFACE', /only 2 distinct points/],
    ['a.csv', `x,y,z,i\n${rows((point, k) => (k === 30 ? '1,,2,3' : `${point},1`))}`, 'MALFORMED', /line 32/],
    ['a.xyz', rows((point, k) => (k === 5 ? '1 two 3' : point.join(' '))), 'MALFORMED', /line 6/],
    ['a.csv', `x,y,z\nn/a,1,2\n${BARE[3][1]}`, 'MALFORMED', /line 2/],
    ['a.pts', `50\n${BARE[0][1]}`, 'TRUNCATED', /10 points short/],
    ['a.pcd', fixture('points/binary.pcd').subarray(0, -30), 'TRUNCATED', /of its 41 points/],
    ['a.pcd', 'FIELDS x y z\nPOINTS 100000000\nDATA ascii\n', 'TOO_LARGE', /million points/],
  ];
  for (const [name, content, code, message] of cases) await assert.rejects(read(name, content), { code, message });
});

async function assertCloudOrNamedError(name, bytes, isDescribed) {
  try {
    const shape = await read(name, bytes);
    assert.ok(shape.width >= 0 && Number.isFinite(shape.width));
    if (isDescribed) assert.ok(describeShape(shape, FINGERPRINT_RECIPE).extents.every(Number.isFinite));
  } catch (error) {
    assert.ok(error instanceof MeshkindError, `${name} as ${bytes.toString('base64')}: ${error.stack}`);
  }
}

test('a cloud cut short gives a cloud or a named error', async () => {
  for (const [name, bytes] of ALL) {
    // Each failure costs the LAZ decoder a fresh start.
    const step = name.endsWith('.laz') ? 97 : 3;
    for (let length = 0; length < bytes.length; length += step)
      await assertCloudOrNamedError(name, bytes.subarray(0, length), false);
  }
});

test('mutated clouds each give a cloud or a named error', async () => {
  const random = seededRandom(17);
  for (const index of range(Number(process.env.FUZZ_CASES ?? 1000))) {
    const [name, bytes] = ALL[index % ALL.length];
    const changed = range(1 + Math.floor(3 * random())).reduce((before) => mutated(before, random), bytes);
    await assertCloudOrNamedError(name, changed, random() < 0.1);
  }
});
