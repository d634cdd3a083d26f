import assert from 'node:assert/strict';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Document, WebIO } from '@gltf-transform/core';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { range } from '../src/base/arrays.js';
import { box, join } from '../src/demo/solids.js';
import { WRITERS } from '../src/demo/writers.js';
import { FINGERPRINT_DEFAULTS, fingerprint } from '../src/descriptors/fingerprint.js';
import { classify, describe, inspect, train } from '../src/index.js';
import { distance, fixture, near } from './support/check.js';
import { folderWith } from './support/files.js';
import {
  binaryPly,
  dae,
  fbx,
  glb,
  gltfAt,
  gltfParts,
  iges,
  meshXml,
  modelXml,
  step,
  textStl,
  threeMf,
  zip,
} from './support/formats.js';
import { brick, clean, cube, examples, generated, scaled, sheet } from './support/meshes.js';
import { factsOf } from './support/read.js';

const BRICK = [12, 22, Math.sqrt(14)];
const measures = async (name, content) =>
  (({ triangles, area, diagonal }) => [triangles, area, diagonal])(await factsOf(name, content));
const object = (id, inside, type = 'model') => `<object id="${id}" type="${type}">${inside}</object>`;
const components = (...list) =>
  `<components>${list.map((attributes) => `<component ${attributes}/>`).join('')}</components>`;

test('one shape in every format has one label, one size in millimetres, and nearly one fingerprint', async () => {
  const shape = scaled(generated('bookcase', 30), 100);
  const inUnit = (millimetres) => scaled(shape, 1 / millimetres);
  const files = {
    ...Object.fromEntries(Object.entries(WRITERS).map(([extension, write]) => [`a.${extension}`, write(shape)])),
    'b.stl': textStl(shape),
    'b.ply': binaryPly(shape),
    'a.obj.gz': gzipSync(WRITERS.obj(shape)),
    'a.zip': zip({ 'in/a.stl.gz': gzipSync(WRITERS.stl(shape)) }),
    'a.3mf': threeMf(modelXml(object(1, meshXml(inUnit(25.4))), undefined, 'inch')),
    'a.glb': glb(gltfParts(inUnit(1000))),
    'a.gltf': gltfAt(undefined, inUnit(1000)),
    'a.dae': dae(inUnit(10), 0.01),
    'a.fbx': fbx(inUnit(25.4), 2.54),
    'a.step': step([inUnit(10)], 'CENTI'),
    'a.igs': iges(shape),
  };
  const folder = folderWith(files);
  const [own, ...others] = await describe([shape, folder]);
  assert.equal(others.length, Object.keys(files).length);
  const resampling = distance(own.values, fingerprint(clean(shape), FINGERPRINT_DEFAULTS, 1));
  for (const { path, values, extents, error } of others) {
    assert.ok(!error && distance(values, own.values) < 2 * resampling, `${path} ${error?.message}`);
    near(extents, own.extents, 0.05);
  }
  const { model } = await train(examples(['bookcase', 'chair', 'table'], 6));
  assert.ok((await classify(model, folder)).every(({ label }) => label === 'bookcase'));
});

test('units are supplied only where a file states none', async () => {
  const inputs = [WRITERS.stl(brick), glb(gltfParts(brick))];
  assert.deepEqual(
    (await inspect(inputs, { units: 'in' })).map(({ unit, unitStated, box }) => [unit, unitStated, box[2]]),
    [
      ['in', false, 3],
      ['m', true, 3],
    ],
  );
  const [[plain], [inches, metres]] = [await describe(inputs[0]), await describe(inputs, { units: 'in' })];
  near([inches.extents[0] / plain.extents[0], metres.extents[0] / plain.extents[0]], [25.4, 1000]);
});

test('instancing, Draco, a missing texture and a package of several parts give their known sizes', async () => {
  const known = {
    'gltf_gpu_instancing.gltf': [36, 66, 7],
    'glb_draco.glb': BRICK,
    'gltf_missing_texture.gltf': BRICK,
    '3mf_production_parts.3mf': [24, 110, Math.sqrt(101)],
  };
  for (const [name, expected] of Object.entries(known))
    near(await measures(name, fixture(`meshes/${name}`)), expected, 0.01);
  await assert.rejects(factsOf('a.3mf', fixture('meshes/3mf_missing_part.3mf')), /object_2\.model/);
});

test('glTF applies nested transforms, keeps the winding in a mirror, and shows the default scene alone', async () => {
  const nodes = [
    { mesh: 0, scale: [9, 9, 9] },
    { children: [2], scale: [-2, 1, 1] },
    { mesh: 0, rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], translation: [1e7, 0, 0] },
  ];
  const facts = await factsOf(
    'a.glb',
    glb(gltfParts(brick, { nodes, scene: 1, scenes: [{ nodes: [0] }, { nodes: [1] }] }), 7),
  );
  near([facts.box, facts.flippedFaces], [[4, 1, 3], 0]);
});

test('glTF strips, fans, quantised positions and meshopt buffers are expanded', async () => {
  for (const [mode, indices] of [
    [5, [0, 1, 3, 2]],
    [6, [0, 1, 2, 3]],
  ]) {
    const facts = await factsOf(
      'a.glb',
      glb(
        gltfParts(
          { ...sheet, indices },
          { meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, mode }] }] },
        ),
      ),
    );
    assert.deepEqual([facts.triangles, facts.area, facts.flippedFaces % 2], [2, 2, 0]);
  }
  await MeshoptEncoder.ready;
  const corners = Uint16Array.of(0, 0, 0, 0, 65535, 0, 0, 0, 0, 65535, 0, 0);
  const packed = MeshoptEncoder.encodeGltfBuffer(new Uint8Array(corners.buffer), 3, 8, 'ATTRIBUTES', 0);
  const { json } = gltfParts(sheet, {
    extensionsUsed: ['EXT_meshopt_compression', 'KHR_mesh_quantization'],
    extensionsRequired: ['EXT_meshopt_compression', 'KHR_mesh_quantization', 'KHR_texture_basisu'],
    nodes: [{ mesh: 0, scale: [3, 4, 1] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5123, normalized: true, count: 3, type: 'VEC3' }],
    bufferViews: [
      {
        buffer: 1,
        byteLength: 24,
        byteStride: 8,
        extensions: {
          EXT_meshopt_compression: {
            buffer: 0,
            byteLength: packed.length,
            byteStride: 8,
            count: 3,
            mode: 'ATTRIBUTES',
          },
        },
      },
    ],
    buffers: [
      { byteLength: packed.length },
      { byteLength: 24, extensions: { EXT_meshopt_compression: { fallback: true } } },
    ],
  });
  near(await measures('a.glb', glb({ json, binary: packed })), [1, 6, 5]);

  const newer = MeshoptEncoder.encodeGltfBuffer(new Uint8Array(corners.buffer), 3, 8, 'ATTRIBUTES', 1);
  assert.notEqual(newer[0], packed[0]);
  const adopted = JSON.stringify(json)
    .replaceAll('EXT_meshopt', 'KHR_meshopt')
    .replaceAll(`"byteLength":${packed.length}`, `"byteLength":${newer.length}`);
  near(await measures('a.glb', glb({ json: JSON.parse(adopted), binary: newer })), [1, 6, 5]);
});

test('a skinned glTF mesh is placed by its joints, and not by its node', async () => {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values) => document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)))
    .setAttribute('JOINTS_0', accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0)))
    .setAttribute('WEIGHTS_0', accessor('VEC4', Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 204, 51, 0, 0)));
  primitive.getAttribute('WEIGHTS_0').setNormalized(true);
  // A rig in centimetres, whose second joint is raised by five metres.
  const [hip, hand] = [document.createNode(), document.createNode().setTranslation([0, 500, 0])];
  const bind = [100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1];
  const skin = document.createSkin().addJoint(hip).addJoint(hand);
  skin.setInverseBindMatrices(accessor('MAT4', Float32Array.of(...bind, ...bind)));
  const body = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
  const rig = document.createNode().setScale([0.01, 0.01, 0.01]).addChild(hip.addChild(hand)).addChild(body);
  document.createScene().addChild(rig);
  const { box, area } = await factsOf('a.glb', await new WebIO().writeBinary(document));
  near([box, area], [[1, 5, 0], 1], 1e-6);
});

test('a COLLADA node that stretches a turned mesh shears it', async () => {
  const sheared = dae(sheet, 1).replace('<instance_geometry', '<scale>3 1 1</scale><rotate>0 0 1 45</rotate>$&');
  near((await factsOf('a.dae', sheared)).area, 3 * 2, 1e-5);
});

test("3MF's slices are passed over, and shapes that are not plain triangles are refused", async () => {
  const slices =
    '<s:slicestack id="2"><s:slice><s:vertices><s:vertex x="1" y="2"/></s:vertices></s:slice></s:slicestack>';
  const plain = object(1, meshXml(brick));
  near(await measures('a.3mf', threeMf(modelXml(slices + plain))), BRICK);
  const both = '<item objectid="1"/><item objectid="2"/>';
  for (const [shape, message] of [
    [meshXml(cube).replaceAll('mesh>', 'd:displacementmesh>'), /displacement/],
    ['<v:levelset functionid="3" meshid="1"/>', /volumetric/],
  ]) {
    const file = threeMf(modelXml(object(2, shape) + plain, both));
    await assert.rejects(factsOf('a.3mf', file), { code: 'UNKNOWN_FORMAT', message });
  }
});

test('an archive is read whatever its names start with, and what cannot be unpacked says why', async () => {
  const stl = textStl(brick);
  const bzipped = Buffer.from(zip({ 'a.stl': stl }));
  for (const at of [8, bzipped.indexOf('PK\x01\x02') + 10]) bzipped[at] = 12;
  const folder = folderWith({
    'a.zip': zip({ '/a.stl': stl, '../b.stl': stl, 'C:\\c\\d.stl': stl }),
    'b.zip': bzipped,
    'c.stpZ': gzipSync(step([brick])),
    'd.stl': zip({ 'a.stl': stl }),
    'e.stl.xz': '',
  });
  const results = await inspect(folder);
  assert.deepEqual(
    results.map(({ path, triangles, error }) => [path.slice(folder.length + 1), triangles ?? error.code]),
    [
      ['a.zip!/a.stl', 12],
      ['a.zip!/b.stl', 12],
      ['a.zip!/c/d.stl', 12],
      ['b.zip!/a.stl', 'UNKNOWN_FORMAT'],
      ['c.stpZ', 12],
      ['d.stl', 'UNKNOWN_FORMAT'],
      ['e.stl.xz', 'UNKNOWN_FORMAT'],
    ],
  );
});

test('3MF reads the same however its XML is written', async () => {
  const model = modelXml(object(1, meshXml(brick)));
  const forms = [
    `\ufeff${model.replaceAll('\n', '\r\n\t')}`,
    model.replaceAll('"', "'"),
    model.replace(/<(\/?)(?=[a-z])/g, '<$1m:'),
    model.replace(
      /<vertex (x="[^"]*") (y="[^"]*")(.*)\/>/g,
      '<vertex $2\n$1 $3></vertex><!-- <vertex x="9" y="9" z="9"/> -->',
    ),
    model
      .replaceAll('0.5', '0,5')
      .replace('<build>', '<metadata name="a>b"><![CDATA[<item objectid="1"/>]]></metadata><build>'),
  ];
  for (const form of forms) near(await measures('a.3mf', threeMf(form)), BRICK);
});

test("a slicer's modifiers and support blockers are not surface", async () => {
  const far = box([50, 0, 0], [9, 9, 9]);
  const bambu = threeMf(
    modelXml(
      object(
        3,
        components('objectid="1" p:path="/3D/Objects/a b.model"', 'objectid="2" p:path="/3D/Objects/a%20b.model"'),
      ),
      '<item objectid="3"/>',
    ),
    {
      '3D/Objects/A B.model': modelXml(object(1, meshXml(brick)) + object(2, meshXml(far)), ''),
      'Metadata/model_settings.config':
        '<config><object id="3"><part id="1" subtype="normal_part"/><part id="2" subtype="support_blocker"/></object></config>',
    },
  );
  const volume = (first, type) =>
    `<volume firstid="${first}" lastid="${first + 11}"><metadata type="volume" key="volume_type" value="${type}"/></volume>`;
  const prusa = threeMf(modelXml(object(1, meshXml(join([far, brick])))), {
    'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 'ParameterModifier')}${volume(12, 'ModelPart')}</object></config>`,
  });
  const blocker = '<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>';
  const items = range(3)
    .map((k) => `<item objectid="${k + 1}"/>`)
    .join('');
  const cura = threeMf(
    modelXml(object(1, meshXml(brick)) + object(2, blocker + meshXml(far)) + object(3, meshXml(far), 'support'), items),
  );
  for (const file of [bambu, prusa, cura]) near(await measures('a.3mf', file), BRICK);
});

test('small files that claim too much are refused by the limit that they pass', async () => {
  const levels = range(40).map((k) => object(k + 2, components(`objectid="${k + 1}"`, `objectid="${k + 1}"`)));
  const claims = [
    [threeMf(modelXml(object(1, meshXml(cube)) + levels.join(''), '<item objectid="41"/>')), /million instances/],
    [threeMf(modelXml(object(1, components('objectid="1"')))), /contains itself/],
    [
      glb(gltfParts(cube, { nodes: range(300).map((k) => (k < 299 ? { children: [k + 1] } : { mesh: 0 })) })),
      /nested past/,
    ],

    [
      glb(gltfParts(cube, { accessors: [0, 1].map(() => ({ componentType: 5126, count: 4e9, type: 'VEC3' })) })),
      /million vertices/,
    ],
    [gzipSync(Buffer.alloc(2 ** 27)), /times its packed size/],
    [gzipSync(gzipSync('OFF')), /gzipped twice/],
  ];
  for (const [content, message] of claims) await assert.rejects(factsOf('a', content), { code: 'TOO_LARGE', message });
});

test('a damaged or cut file of any format is refused, never misread', async () => {
  const packed = [gzipSync(WRITERS.obj(brick), { level: 0 }), threeMf(modelXml(object(1, meshXml(brick))))].map(
    (bytes) => Buffer.from(bytes),
  );
  const whole = {
    'a.gz': packed[0],
    'a.3mf': packed[1],
    'a.glb': glb(gltfParts(brick)),
    'a.gltf': gltfAt(undefined, brick),
    'a.step': step([brick]),
    'a.iges': iges(brick),
    'a.dae': dae(brick, 1),
    'a.fbx': fbx(brick, 1),
  };
  for (const [name, content] of Object.entries(whole)) {
    for (const share of [0.3, 0.7])
      await assert.rejects(
        factsOf(name, content.slice(0, share * content.length)),
        { code: /MALFORMED|TRUNCATED/ },
        name,
      );
  }
  await assert.rejects(
    factsOf('a.glb', glb(gltfParts(cube, { nodes: [{ mesh: 0, children: [1] }, { children: [0] }] }))),
    /contains itself/,
  );
  await assert.rejects(factsOf('a.gz', Buffer.from(packed[0]).fill('7', 18, 19)), /damaged/);
  await assert.rejects(factsOf('a.glb', glb(gltfParts({ ...brick, indices: [0, 1, 8] }))), /vertex 8/);
  await assert.rejects(
    factsOf('a.gltf', gltfAt(undefined, brick, { extensionsRequired: ['ACME_magic'] })),
    /ACME_magic/,
  );
});

test('a glTF file opens its buffer in the folder given, and nothing outside it or on a network', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${requests++}`)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { binary } = gltfParts(brick);
  const outer = folderWith({ 'secret.bin': binary, 'given/data/a b.bin': binary });
  const given = joinPath(outer, 'given');
  symlinkSync(joinPath(outer, 'secret.bin'), joinPath(given, 'link.bin'));
  const uris = [
    'data/a%20b.bin',
    'data\\a b.bin',
    '../secret.bin',
    '%2e%2e/secret.bin',
    joinPath(outer, 'secret.bin'),
    'link.bin',
    `http://127.0.0.1:${server.address().port}/a.bin`,
    'absent.bin',
  ];
  for (const [k, uri] of uris.entries()) writeFileSync(joinPath(given, `${k}.gltf`), gltfAt(uri, brick));
  const results = await inspect(given).finally(() => server.close());
  assert.deepEqual(
    results.map(({ triangles, error }) => triangles ?? /outside|URL|absent.bin/.exec(error.message)?.[0]),
    [12, 12, 'outside', 'outside', 'outside', 'outside', 'URL', 'absent.bin'],
  );
  assert.equal(requests, 0);
  assert.equal((await inspect(outer))[2].triangles, 12);
});

test('the cache notices a changed buffer', async () => {
  const folder = folderWith({ 'a.gltf': gltfAt('a.bin', brick), 'a.bin': gltfParts(brick).binary });
  const run = async () => (await describe(folder, { cache: joinPath(folder, '.cache') }))[0];
  const [first, second] = [await run(), await run()];
  writeFileSync(joinPath(folder, 'a.bin'), gltfParts(cube).binary);
  const third = await run();
  assert.deepEqual([first.cached, second.cached, third.cached], [false, true, false]);
  assert.notDeepEqual(third.values, first.values);
});

test('a mesh in an archive has a name that can be given back', async () => {
  const inner = {
    'b/椅子.gltf': gltfAt('../a.bin', brick),
    'a.bin': gltfParts(brick).binary,
    'a.stl': WRITERS.stl(cube),
    '__MACOSX/._a.stl': 'x',
    'more.zip': zip({}),
    'readme.txt': 'x',
  };
  const folder = folderWith({
    'a.zip': zip(inner),
    'cut.zip': zip(inner).slice(0, 300),
    'photos.zip': zip({ 'a.png': 'x' }),
    'z.blend': 'x',
  });
  const summary = (results) =>
    results.map(({ path, area, error }) => [path.slice(folder.length + 1), area ?? error.code]);
  assert.deepEqual(summary(await inspect(folder)), [
    ['a.zip!/a.stl', 6],
    ['a.zip!/b/椅子.gltf', 22],
    ['a.zip!/more.zip', 'TOO_LARGE'],
    ['cut.zip', 'MALFORMED'],
    ['z.blend', 'UNKNOWN_FORMAT'],
  ]);
  assert.deepEqual(
    summary(await inspect(['a.zip!/a.stl', 'a.zip!/b', 'a.zip!/c.stl'].map((name) => `${folder}/${name}`))),
    [
      ['a.zip!/a.stl', 6],
      ['a.zip!/b/椅子.gltf', 22],
      ['a.zip!/c.stl', 'NOT_FOUND'],
    ],
  );
});
