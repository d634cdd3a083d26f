import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { readSource } from '../src/formats/read.js';
import { inspectMesh } from '../src/mesh/inspect.js';
import { createMesh } from '../src/mesh/mesh.js';
import { IDENTITY } from '../src/mesh/scene.js';
import { boundsOf, brick, cube } from './support/bounds.js';
import { near } from './support/check.js';
import { ENCODINGS, fbxScene, meshModel, meshRecords } from './support/fbx.js';
import { grid } from './support/meshes.js';
import { factsOf } from './support/read.js';

const model = (name, properties, parent, kind = 'Null') => ({
  type: 'Model',
  name,
  kind,
  properties,
  to: parent && [parent],
});
const at = (x) => ({ 'Lcl Translation': [x, 0, 0] });
const array = (name, values) => [name, [Float64Array.from(values)]];

async function assertBounds(objects, expected, settings) {
  for (const encoding of ENCODINGS)
    near(await boundsOf('a.fbx', fbxScene(objects, { ...encoding, settings })), expected, 1e-5);
}

test('every encoding gives the mesh, its name and its unit', async () => {
  const large = grid(150, 150, (u, v) => [u, v, u * v]);
  const { area } = inspectMesh(createMesh(large));
  for (const encoding of ENCODINGS) {
    const bytes = Buffer.from(
      fbxScene(meshModel('a; {b}: é', large), { ...encoding, settings: { UnitScaleFactor: 2.54 } }),
    );
    const { unit, names } = await readSource({ name: 'a', size: bytes.length, chunks: () => [bytes] });
    near(unit, 25.4);
    assert.deepEqual(names, [{ name: 'a; {b}: é', faces: large.indices.length / 3 }]);
    near((await factsOf('a.fbx', bytes)).area / area, 1, 1e-6);
  }
});

test('a concave polygon keeps its area', async () => {
  const corners = [0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3].flatMap((value, k) =>
    k % 2 ? [value, 0] : [value],
  );
  const records = [array('Vertices', corners), array('PolygonVertexIndex', [0, 1, 2, 3, 4, 5, 6, ~7])];
  near(
    (await factsOf('a.fbx', fbxScene([{ ...model('u', {}, undefined, 'Mesh'), records }], { version: 6100 }))).area,
    7,
  );
});

test('pivots, rotation orders and geometric transforms place a mesh', async () => {
  for (const [properties, bounds] of [
    [at(0.008), [0.008, 0, 0, 1.008, 2, 3]],
    [{ 'Lcl Rotation': [0, 0, 90], RotationPivot: [1, 0, 0] }, [-1, -1, 0, 1, 0, 3]],
    [{ 'Lcl Scaling': [2, 1, 1], ScalingPivot: [1, 0, 0], ScalingOffset: [0, 1, 0] }, [-1, 1, 0, 1, 3, 3]],
    [{ 'Lcl Rotation': [90, 0, 90] }, [0, 0, 0, 3, 1, 2]],
    [{ 'Lcl Rotation': [90, 0, 90], RotationOrder: 5 }, [-2, -3, 0, 0, 0, 1]],
    [{ PreRotation: [0, 0, 90], PostRotation: [90, 0, 0] }, [-3, 0, -2, 0, 1, 0]],
    [{ PreRotation: [0, 0, 90], RotationActive: 0 }, [0, 0, 0, 1, 2, 3]],
    [{ GeometricTranslation: [1, 0, 0], 'Lcl Scaling': [2, 1, 1] }, [2, 0, 0, 4, 2, 3]],
  ])
    await assertBounds(meshModel('a', brick, properties), bounds);
  await assertBounds(
    [model('p', { GeometricScaling: [5, 5, 5] }), ...meshModel('a', cube, {}, 'p')],
    [0, 0, 0, 1, 1, 1],
  );
  const zUp = { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, CoordAxis: 0 };
  await assertBounds(meshModel('a', brick), [0, 0, -2, 1, 3, 0], zUp);
});

test("a child takes its parent's scale in each of the three ways", async () => {
  for (const [InheritType, bounds] of [
    [0, [2, 0, 0, 3, 3, 1]],
    [1, [0, 0, 0, 3, 1, 1]],
    [2, [2, 0, 0, 3, 1, 1]],
  ]) {
    const child = meshModel('a', cube, { ...at(1), 'Lcl Rotation': [0, 0, 90], InheritType }, 'p');
    await assertBounds([model('p', { 'Lcl Scaling': [3, 1, 1] }), ...child], bounds);
  }
});

test('hidden meshes, collision meshes and coarser levels are not surface', async () => {
  const own = meshModel('Chair_LOD1', cube);
  for (const others of [
    meshModel('b', cube, { ...at(5), Visibility: 0 }),
    [model('p', { Visibility: 0 }), ...meshModel('b', cube, at(5), 'p')],
    meshModel('UCX_Chair_00', cube, at(5)),
    meshModel('Chair-colonly', cube, at(5)),
    meshModel('Chair_LOD2', cube, at(5)),
    [model('g', {}, undefined, 'LodGroup'), ...meshModel('b', cube, {}, 'g'), ...meshModel('c', cube, at(5), 'g')],
  ])
    await assertBounds([...others, ...own], [0, 0, 0, 1, 1, 1]);
  await assertBounds([...own, ...meshModel('Table_LOD2', cube, at(5))], [0, 0, 0, 6, 1, 1]);
  await assertBounds(meshModel('UCX_Chair', cube), [0, 0, 0, 1, 1, 1]);
});

test('morphs have their saved weights', async () => {
  const raise = (height) => [
    array('Indexes', range(8)),
    array(
      'Vertices',
      range(8).flatMap(() => [0, 0, height]),
    ),
  ];
  for (const [DeformPercent, height] of [
    [0, 0],
    [25, 2],
    [75, 7],
    [150, 16],
  ]) {
    const channel = {
      kind: 'BlendShapeChannel',
      properties: { DeformPercent },
      records: [array('FullWeights', [50, 100])],
    };
    const morph = [
      { type: 'Deformer', name: 'morph', kind: 'BlendShape', to: ['a mesh'] },
      { type: 'Deformer', name: 'channel', ...channel, to: ['morph'] },
      ...[4, 10].map((by) => ({
        type: 'Geometry',
        name: `by ${by}`,
        kind: 'Shape',
        records: raise(by),
        to: ['channel'],
      })),
    ];
    await assertBounds([...meshModel('a', cube), ...morph], [0, 0, height, 1, 1, height + 1]);
  }
  const old = {
    ...model('a', { up: 50 }, undefined, 'Mesh'),
    records: [...meshRecords(cube), ['Shape', ['up'], ...raise(4)]],
  };
  near(await boundsOf('a.fbx', fbxScene([old], { version: 6100 })), [0, 0, 2, 1, 1, 3]);
});

test('a skin has its saved pose, by a linear blend or by dual quaternions', async () => {
  const weights = [array('Indexes', range(8)), array('Weights', Array(8).fill(0.5)), array('Transform', IDENTITY)];
  // Halfway between two turns about z, the first shrinks the cube and the second does not.
  for (const [type, side] of [
    ['Linear', 0.5],
    ['DualQuaternion', 1],
  ]) {
    const bones = [30, 150].flatMap((degrees) => [
      { type: 'Deformer', name: `cluster ${degrees}`, kind: 'Cluster', records: weights, to: ['skin'] },
      model(
        `bone ${degrees}`,
        { ...at(5), 'Lcl Rotation': [0, 0, degrees], 'Lcl Scaling': [1, 1, 2] },
        `cluster ${degrees}`,
      ),
    ]);
    const skin = { type: 'Deformer', name: 'skin', kind: 'Skin', records: [['SkinningType', [type]]], to: ['a mesh'] };
    await assertBounds([...meshModel('a', cube, at(100)), skin, ...bones], [5 - side, 0, 0, 5, side, 2]);
  }
});

test('a refusal names its cause', async () => {
  for (const [content, code, message] of [
    [fbxScene([model('camera', {}, undefined, 'Camera'), model('bone', {}, 'camera')]), 'NO_SURFACE', /no mesh/],
    [fbxScene([model('ball', {}, undefined, 'NurbsSurface')]), 'NO_SURFACE', /NURBS/],
    [fbxScene(meshModel('a', cube, { Visibility: 0 })), 'NO_SURFACE', /hidden/],
    [fbxScene([model('p', {}, 'a'), ...meshModel('a', cube, {}, 'p')]), 'TOO_LARGE', /contains itself/],
    [fbxScene(meshModel('a', { ...cube, indices: [0, 1, 8] })), 'MALFORMED', /vertex 8/],
    [fbxScene(meshModel('a', cube), { version: 5800 }), 'UNKNOWN_FORMAT', /FBX 5\.8/],
    [fbxScene(meshModel('a', cube), { version: 3000, isBinary: true }), 'UNKNOWN_FORMAT', /FBX 3/],
    ['Dear reader: {', 'UNKNOWN_FORMAT', /does not start as one/],
  ])
    await assert.rejects(factsOf('a.fbx', content), { code, message });
});

test('a changed byte in a packed array is noticed', async () => {
  const bytes = fbxScene(meshModel('a', brick), { isBinary: true });
  const start = bytes.indexOf('Vertices') + 'Vertices'.length + 13;
  const whole = await factsOf('a.fbx', bytes);
  for (const offset of range(bytes.readUInt32LE(start - 4))) {
    const changed = bytes.map((byte, place) => (place === start + offset ? byte ^ 16 : byte));
    const facts = await factsOf('a.fbx', changed).catch((error) => error);
    if (facts.code !== 'MALFORMED') assert.deepEqual(facts, whole);
  }
});

test('a file that is cut anywhere is refused or whole', async () => {
  for (const encoding of ENCODINGS) {
    const bytes = Buffer.from(fbxScene([...meshModel('a', cube), ...meshModel('b', cube, at(5))], encoding));
    // The first 84 bytes would be an STL file without triangles.
    for (const length of range(bytes.length).slice(85)) {
      const { triangles, code } = await factsOf('a.fbx', bytes.subarray(0, length)).catch((error) => error);
      assert.ok(triangles === 24 || code === 'TRUNCATED', `${length} of ${JSON.stringify(encoding)}: ${code}`);
    }
  }
});
