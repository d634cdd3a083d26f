import assert from 'node:assert/strict';
import { linkSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { box, join, lathe } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { findCopies } from '../src/duplicates/find-copies.js';
import { placeBatch } from '../src/duplicates/groups.js';
import { compare, duplicates } from '../src/index.js';
import { randomRotation } from '../src/mesh/transform.js';
import { expandInputs } from '../src/node/inputs/expand.js';
import { fingerprintInputs } from '../src/node/run/fingerprint-inputs.js';
import { proverFor } from '../src/node/run/prover.js';
import { recentMesh } from '../src/node/workers/tasks/recent-meshes.js';
import { revolved } from './support/cad-parts.js';
import { distance, near } from './support/check.js';
import { folderWith, meshkind } from './support/files.js';
import { glb, gltfParts } from './support/formats.js';
import {
  brick,
  cube,
  cylinder,
  flipped,
  generated,
  linearlyMapped,
  mapped,
  mirrored,
  reordered,
  scaled,
  sheet,
  soup,
  sphere,
  subdivided,
  triples,
} from './support/meshes.js';
import { block, gear } from './support/parts.js';

const random = seededRandom(13);
const moved = (mesh) => mapped(linearlyMapped(mesh, randomRotation(random)), ([x, y, z]) => [x + 40, y - 7, z]);
const namesOf = ({ groups }) =>
  groups.map(({ members }) => members.map(({ path }) => path.replace(/.*[/\\]/, '')).join(' '));
const named = (meshes) => Object.entries(meshes).map(([name, mesh]) => ({ ...mesh, name }));

test("the transform takes the first's vertices to the copy's, with its scale and hand", async () => {
  const person = generated('person', 1);
  for (const [copy, isMirrored] of [
    [moved(scaled(person, 2.5)), false],
    [moved(mirrored(scaled(person, 2.5))), true],
  ]) {
    const { transform: m, scale, mirrored: found, remeshed, identical, deviation } = await compare(person, copy);
    assert.deepEqual([found, remeshed, identical], [isMirrored, false, false]);
    near([scale, deviation], [2.5, 0], 1e-4);
    const images = triples(person.positions).map(([x, y, z]) =>
      range(3).map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]),
    );
    assert.ok(images.every((image, vertex) => distance(image, triples(copy.positions)[vertex]) < 1e-3));
  }
});

test('symmetric shapes align, remeshed too, and are never called mirrored', async () => {
  const dented = block([1, 1, 1], [{ x: 0.3, y: 0.3, width: 0.04, depth: 0.04 }]);
  for (const [name, shape] of Object.entries({
    cube,
    brick,
    cylinder,
    sheet,
    ball: sphere(6),
    gear: gear(7),
    dented,
    chair: generated('chair', 2),
  })) {
    for (const change of [(mesh) => flipped(reordered(mesh, random), random), subdivided, mirrored, soup]) {
      const { copy, mirrored: isMirrored, remeshed } = await compare(shape, moved(change(shape)));
      assert.deepEqual([name, copy, isMirrored, remeshed], [name, true, false, change === subdivided]);
    }
  }
  assert.equal((await compare(gear(7, 0.3), moved(mirrored(gear(7, 0.3))))).mirrored, true);
});

test('another pose, or a block that differs by a small hole or pocket, is no copy', async () => {
  const size = [4, 3, 1];
  const width = 0.02 * Math.hypot(...size);
  const cut = (x, depth) => block(size, [{ x, y: 1, width, depth }]);
  const pairs = [
    [generated('person', 1), generated('person', 2)],
    [block(size, []), cut(1, 1)],
    [block(size, []), cut(1, width / 2)],
    [cut(1, 1), cut(1.1, 1)],
    [cut(1, width), subdivided(cut(1, 2 * width))],
    [brick, box([0, 0, 0], [1, 2, 3.03])],
    [gear(20), gear(21)],
    [
      cylinder,
      join([
        cylinder,
        lathe([
          [0.03, 3],
          [0.03, 3.07],
        ]),
      ]),
    ],
  ];
  for (const [index, [a, b]] of pairs.entries()) {
    for (const order of [
      [a, moved(b)],
      [b, moved(a)],
    ])
      assert.deepEqual([index, (await compare(...order)).copy], [index, false]);
  }
});

test('near misses do not chain', async () => {
  const batch = range(4).map((mesh) => ({
    mesh,
    candidates: range(mesh).map((other) => ({ other, hasSameProportions: false })),
  }));
  const places = new Map();
  await placeBatch(batch, places, async (pairs) => pairs.map(([a, b]) => (b - a === 1 ? 'near' : undefined)));
  assert.deepEqual(
    range(4).map((mesh) => places.get(mesh).first),
    [0, 0, 2, 2],
  );
});

test('variants of another size or hand are left out on request, and group among themselves', async () => {
  const dog = generated('dog', 3);
  const meshes = named({
    a: dog,
    b: moved(dog),
    big: scaled(dog, 2),
    big2: moved(scaled(dog, 2)),
    left: mirrored(dog),
    other: generated('dog', 4),
  });
  assert.deepEqual(namesOf(await duplicates(meshes)), ['a b big big2 left']);
  assert.deepEqual(namesOf(await duplicates(meshes, { sameSize: true })), ['a b left', 'big big2']);
  assert.deepEqual(namesOf(await duplicates(meshes, { sameSize: true, sameHand: true })), ['a b', 'big big2']);
});

test('two paths to one file are one file, and sizes compare across units', async () => {
  const mug = generated('mug', 5);
  const folder = folderWith({
    'b.stl': mug,
    'c.stl': mug,
    'd.glb': glb(gltfParts(scaled(mug, 0.001))),
    'e.obj': scaled(mug, 3),
    'only.stl': cube,
    'z.stl': 'bad',
  });
  symlinkSync('b.stl', joinPath(folder, 'a-link.stl'));
  linkSync(joinPath(folder, 'only.stl'), joinPath(folder, 'p-hard.stl'));
  const { status, lines } = await meshkind(folder, 'duplicates . b.stl --json');
  assert.deepEqual([status, lines.length], [3, 2]);
  assert.deepEqual(
    lines[1].members.map(({ path, identical, scale }) => [path, identical, Math.round(scale)]),
    [
      ['./b.stl', true, 1],
      ['./c.stl', true, 1],
      ['./d.glb', false, 1],
      ['./e.obj', false, 3],
    ],
  );
  assert.match(
    (await meshkind(folder, 'duplicates .')).stdout,
    /copy +.\/c.stl .*kB +identical file\n.*copy .*d.glb.*\n.*variant +.\/e.obj .*size 3×/,
  );
  assert.match(
    (await meshkind(folder, 'compare b.stl e.obj')).stdout,
    /e.obj is a variant of b.stl.*\nTheir similarity is [01]\.\d+, and the second is 3×/,
  );
  assert.deepEqual((await meshkind(folder, 'duplicates only.stl z.stl')).status, 3);
});

test('members name the files that they are identical to and copies of, and near pairs are counted', async () => {
  const [part, revised] = [1, 1.2].map((x) => block([6, 3, 1], [{ x, y: 0.6, width: 0.5, depth: 0.4 }]));
  const [turned, left] = [moved(part), moved(mirrored(part))];
  const folder = folderWith({
    'a.stl': part,
    'b.stl': turned,
    'c.stl': turned,
    'left.stl': left,
    'left2.obj': moved(subdivided(left)),
    'revised.stl': revised,
    'revised2.stl': moved(revised),
  });
  const { lines } = await meshkind(folder, 'duplicates . --json --near');
  const links = lines[0].members.map(
    ({ path, relation, identicalTo, copyOf }) => `${path} ${relation} ${identicalTo} ${copyOf}`,
  );
  assert.deepEqual(links, [
    './a.stl copy undefined undefined',
    './b.stl copy undefined ./a.stl',
    './c.stl copy ./b.stl ./a.stl',
    './left.stl variant undefined undefined',
    './left2.obj variant undefined ./left.stl',
  ]);
  for (const { path, bytes } of lines[0].members) assert.equal(bytes, statSync(joinPath(folder, path)).size);
  assert.deepEqual(
    lines.slice(2).map((line) => line.near),
    [['./a.stl', './revised.stl']],
  );
  near(lines[2].distance, 0.2, 1e-3);
  const plain = await meshkind(folder, 'duplicates .');
  assert.match(plain.stderr, /2 groups of copies and 1 near pair among 7 meshes/);
  assert.doesNotMatch(plain.stdout, /near/);
  const rows = (await meshkind(folder, 'duplicates . --near --csv')).stdout.trim().split(/\r?\n/);
  assert.deepEqual(new Set(rows.map((row) => row.split(',').length)), new Set([17]));
});

const tube = (bore, segments) =>
  revolved(
    [
      [bore, 0],
      [10, 0],
      [10, 30],
      [bore, 30],
      [bore, 0],
    ],
    segments,
  );

test('coarse and fine tessellations form one group among look-alikes', async () => {
  const meshes = [6, 6.1, 6.3].flatMap((bore) =>
    [12, 128, 20, 48].map((segments) => ({ ...moved(tube(bore, segments)), name: `${bore}` })),
  );
  const found = await duplicates(meshes);
  assert.deepEqual(namesOf(found), ['6 6 6 6', '6.1 6.1 6.1 6.1', '6.3 6.3 6.3 6.3']);
  assert.equal(found.nearPairs, 3);
});

test('each of a crowd of look-alikes is aligned about once, and a copy among them is found', async () => {
  const crowd = range(40).map((step) => ({ ...moved(tube(6 + 0.03 * step, 48)), name: `${step}` }));
  const { meshes } = await fingerprintInputs([...crowd, { ...moved(tube(6.6, 48)), name: 'copy' }], {});
  const prover = proverFor({});
  let aligned = 0;
  const align = (pairs, measuredUpTo) => {
    aligned += pairs.length;
    return prover.align(pairs, measuredUpTo);
  };
  const groups = await findCopies(meshes, { ...prover, align }, {}, assert.fail);
  assert.deepEqual(
    groups.map((members) => members.map(({ mesh }) => mesh.path)),
    [['20', 'copy']],
  );
  assert.ok(aligned <= meshes.length + 2, `${aligned} alignments`);
});

test("a library's meshes are compared as their files are now", async () => {
  const [mug, dog] = [generated('mug', 5), generated('dog', 5)];
  const folder = folderWith({ 'a.stl': mug, 'b.stl': mug, 'c.stl': mug, 'd.obj': moved(mug), 'e.stl': mug });
  await meshkind(folder, 'index . -o all.library --units in');
  writeFileSync(joinPath(folder, 'b.stl'), WRITERS.stl(dog));
  rmSync(joinPath(folder, 'e.stl'));
  const extra = { bytes: WRITERS.stl(scaled(mug, 25.4)), name: 'mm.stl' };
  const found = await duplicates([joinPath(folder, 'all.library'), extra], { sameSize: true });
  assert.deepEqual(namesOf(found), ['a.stl c.stl d.obj mm.stl']);
  assert.match(found.skipped[0].path, /e\.stl$/);
});

test('a pair that cannot be compared is reported, with both its meshes', async () => {
  const mug = generated('mug', 5);
  const folder = folderWith({ 'a.stl': mug, 'b.stl': moved(mug) });
  const onProgress = ({ stage }) => stage === 'aligning' && rmSync(joinPath(folder, 'a.stl'), { force: true });
  const { groups, skipped } = await duplicates(folder, { onProgress });
  assert.deepEqual(groups, []);
  assert.match(`${skipped[0].path}: ${skipped[0].error.message}`, /b\.stl: it could not be compared with .*a\.stl: /);
});

test('a worker reads a plate once for all its parts, and again in another run', async () => {
  const folder = folderWith({ 'plate.stl': join([cube, box([5, 0, 0], [1, 2, 3])]) });
  const [item] = await expandInputs(joinPath(folder, 'plate.stl'));
  await recentMesh({ ...item, part: 1 }, { run: 'first' });
  rmSync(item.path);
  assert.equal((await recentMesh({ ...item, part: 2 }, { run: 'first' })).mesh.width, 3);
  await assert.rejects(recentMesh({ ...item, part: 2 }, { run: 'second' }), { code: 'NOT_FOUND' });
});
