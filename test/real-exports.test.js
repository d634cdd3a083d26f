import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { WRITERS } from '../src/demo/writers.js';
import { helperNames } from '../src/formats/helper-nodes.js';
import { inspect } from '../src/index.js';
import { createMesh } from '../src/mesh/mesh.js';
import { fixture, near } from './support/check.js';
import { folderWith } from './support/files.js';
import { glb, gltfAt, gltfParts, textStl, zip } from './support/formats.js';
import { brick, generated } from './support/meshes.js';
import { factsOf, read } from './support/read.js';

const factsOfFixture = (name) => factsOf(name, fixture(`meshes/${name}`));
const withNodes = (nodes) => factsOf('a.glb', glb(gltfParts(brick, { nodes, scenes: undefined })));

test('hidden glTF nodes, with all below them, and coarser levels are no surface', async () => {
  assert.equal((await factsOfFixture('gltf_hidden_node.gltf')).triangles, 12);
  const hidden = { extensions: { KHR_node_visibility: { visible: false } } };
  assert.equal((await withNodes([{ mesh: 0 }, { ...hidden, children: [2] }, { mesh: 0 }])).triangles, 12);
  assert.equal((await withNodes([{ mesh: 0, extensions: { MSFT_lod: { ids: [1] } } }, { mesh: 0 }])).triangles, 12);
  assert.equal((await withNodes(['a_LOD1', 'UCX_a', 'a_LOD0', 'b'].map((name) => ({ name, mesh: 0 })))).triangles, 24);
  await assert.rejects(withNodes([{ mesh: 0, ...hidden }]), { code: 'NO_SURFACE', message: /hidden/ });
});

test('a collision mesh or a coarse level counts where nothing stands beside it', () => {
  assert.deepEqual([...helperNames(['UCX_a_01', 'UBX_a'])], []);
  assert.deepEqual(
    [...helperNames(['a_LOD2', 'a_LOD1', 'b_LOD3', 'b-colonly', 'melody2', 'melody1'])],
    ['a_LOD2', 'b-colonly'],
  );
});

test("default morph weights apply, and a node's go before its mesh's", async () => {
  near((await factsOfFixture('gltf_default_morph.gltf')).box, [3, 4, 12]);
  const json = JSON.parse(fixture('meshes/gltf_default_morph.gltf'));
  json.meshes[0].weights = [0.5];
  near((await factsOf('a.gltf', JSON.stringify(json))).box, [3, 4, 12]);
  json.nodes[0].weights = undefined;
  near((await factsOf('a.gltf', JSON.stringify(json))).box, [2, 2.5, 6.5]);
});

test("slicers' modifiers are left out, also where one shares a part's mesh", async () => {
  near((await factsOfFixture('3mf_prusa3_modifier.3mf')).area, 2200, 1e-3);
  near((await factsOfFixture('3mf_shared_mesh_modifier.3mf')).area, 4400, 1e-3);
});

test('a face without area far away leaves the rest as exact as it was', () => {
  const dog = generated('dog', 1);
  const [count, clean] = [dog.positions.length / 3, createMesh(dog)];
  const strays = [
    [1e7, 0, 0, 1e7, 0, 0, 1e7, 0, 0],
    [1e7, 0.1, 0.3, 1e7 + 0.1, 0.2, 0.4, 1e7 + 0.3, 0.4, 0.6],
    [0, 0, 0, -1e7, 1e7, 0, -2e7, 2e7, 0],
  ];
  for (const stray of strays) {
    const mesh = createMesh({
      positions: [...dog.positions, ...stray],
      indices: [count, count + 1, count + 2, ...dog.indices],
    });
    assert.equal(mesh.width, clean.width);
    assert.equal(mesh.indices.length, dog.indices.length + 3);
    assert.deepEqual(mesh.positions.subarray(0, 3 * count), clean.positions);
  }
  const distant = [1e7, 0, 0, 1e7 + 1, 0, 0, 1e7, 1, 0];
  assert.ok(
    createMesh({ positions: [...dog.positions, ...distant], indices: [...dog.indices, count, count + 1, count + 2] })
      .width > 1e7,
  );
});

test('UTF-16 of either byte order reads as UTF-8 does', async () => {
  const texts = {
    'a.obj': Buffer.from(WRITERS.obj(brick)).toString(),
    'a.stl': textStl(brick),
    'a.gltf': gltfAt(undefined, brick),
  };
  for (const [name, text] of Object.entries(texts)) {
    const little = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const bytes of [little, Buffer.from(little).swap16()])
      assert.deepEqual(await read(name, bytes, 33), await read(name, text));
  }
});

test("a buffer is found under its name's other normal form, in a folder and in an archive", async () => {
  for (const [written, stored] of [
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ]) {
    const files = {
      'a.gltf': gltfAt('café.bin'.normalize(written), brick),
      ['café.bin'.normalize(stored)]: gltfParts(brick).binary,
    };
    const folder = folderWith({ ...files, 'b.zip': zip(files) });
    for (const name of ['a.gltf', 'b.zip']) assert.equal((await inspect(join(folder, name)))[0].triangles, 12);
  }
});

test('a refusal names what the file is, and shows no raw bytes', async () => {
  const random = seededRandom(1);
  const noise = Buffer.from(range(3000).map(() => 256 * random()));
  const after = (start) => Buffer.concat([Buffer.from(start, 'latin1'), noise]);
  const refusals = [
    ['a.stl', after('\x89PNG\r\n'), /a picture/],
    ['a.obj', after('\xff\xd8\xff'), /a picture/],
    ['a.stl', after('%PDF-1.4'), /PDF/],
    ['a.stl', after('Rar!'), /archive/],
    ['a.stl', '; generated by PrusaSlicer\nG28\n', /G-code/],
    ['a.stl', Buffer.alloc(3000), /zeros/],
    ['a.stl', noise, /not STL/],
    ['a.ply', noise, /binary data, not PLY/],
    ['a.obj', after('v 0 0 0\nv 1 \x01\x02'), /line 2 .* binary data/],
    ['a.gltf', after('{"asset":\x01'), /glTF file is damaged; /],
    ['a.3mf', fixture('meshes/3mf_plate.gcode.3mf'), /sliced plate/],
    ['a.3mf', zip({ '_rels/.rels': '<Relationships/>', 'word/document.xml': '' }), /zip archive/],
  ];
  for (const [name, content, cause] of refusals) {
    const { message } = await read(name, content).catch((error) => error);
    assert.match(message, cause);
    assert.doesNotMatch(message, /[^ -~]|\\u00/);
  }
});
