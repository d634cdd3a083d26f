import assert from 'node:assert/strict';
import { test } from 'node:test';
import { collect } from '../src/base/async.js';
import { describe, inspect } from '../src/index.js';
import { searchableTask } from '../src/node/run/describe-items.js';
import { processMeshes } from '../src/node/run/process-files.js';
import { glb, gltfParts, meshXml, modelXml, step, threeMf } from './support/formats.js';
import { brick, cube, mapped, triples } from './support/meshes.js';

const namesOf = async (file) => (await inspect(Buffer.from(file), { parts: true })).map(({ name }) => name);
const moved = (mesh, by) => mapped(mesh, ([x, y, z]) => [x + by, y, z]);
const objFaces = ({ positions, indices }) =>
  [
    ...triples(positions).map((point) => `v ${point.join(' ')}`),
    ...triples(indices).map((face) => `f ${face.map((vertex) => vertex - positions.length / 3).join(' ')}`),
    '',
  ].join('\n');
const QUAD = 'v 9 0 0\nv 9 1 0\nv 9 1 1\nv 9 0 1\nf -4 -3 -2 -1\n';

test('3MF items take the name of their object, or the one that the slicer lists', async () => {
  const objects = ['Lid &amp; caf&#233;', 'old', ''].map(
    (name, k) => `<object id="${k}" name="${name}">${meshXml(cube)}</object>`,
  );
  const items = [0, 1, 2, 0].map((id) => `<item objectid="${id}"/>`);
  const settings = `<config><object id="1"><metadata key="name" value="Fan duct"/>
    <part id="7" subtype="normal_part"><metadata key="name" value="Body1"/></part></object></config>`;
  const file = threeMf(modelXml(objects.join(''), items.join('')), { 'Metadata/model_settings.config': settings });
  assert.deepEqual(await namesOf(file), ['Lid & café', 'Fan duct', undefined, 'Lid & café']);
});

test("a glTF body takes its node's name, its mesh's, or its parent's", async () => {
  const primitives = [{ attributes: { POSITION: 0 }, indices: 1 }];
  const nodes = [
    { name: 'cart', children: [1, 2, 3] },
    { name: 'wheel', mesh: 0 },
    { mesh: 0, translation: [5, 0, 0] },
    { mesh: 1, translation: [10, 0, 0] },
  ];
  const file = glb(gltfParts(cube, { nodes, meshes: [{ name: 'axle', primitives }, { primitives }] }));
  assert.deepEqual(await namesOf(file), ['wheel', 'axle', 'cart']);
});

test('an OBJ body takes the name of its object or group, though polygons come after triangles', async () => {
  const [first, second] = [objFaces(cube), objFaces(moved(brick, 4))];
  assert.deepEqual(await namesOf(`o Flat Side\r\n${QUAD}o lid\ng lid_red\n${first}O  Böx # big\n${second}`), [
    'lid',
    'Böx',
    'Flat Side',
  ]);
  assert.deepEqual(await namesOf(`o scene\ng lid\n${first}g default\n${second}`), ['lid', 'scene']);
});

test("a STEP solid takes its product's name", async () => {
  const file = step([brick, moved(cube, 4)]).replace("PRODUCT('a','a'", "PRODUCT('Arm','Arm'");
  assert.deepEqual(await namesOf(file), ['Arm', 'Arm']);
});

test('a whole file has no name, and gives a library the names in it', async () => {
  const file = Buffer.from(`o lid\n${objFaces(cube)}o box\n${objFaces(moved(brick, 4))}o lid\n${QUAD}`);
  const [whole] = await collect(processMeshes(file, searchableTask({}), {}));
  assert.equal(whole.name, undefined);
  assert.deepEqual(whole.partNames, ['lid', 'box']);
  assert.deepEqual(
    (await describe(file, { parts: true })).map(({ name }) => name),
    ['lid', 'box', 'lid'],
  );
});
