import assert from 'node:assert/strict';
import { linkSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { WRITERS } from '../src/demo/writers.js';
import { index, setLabels, tidy } from '../src/index.js';
import { preparePageLibrary } from '../src/node/store/library/page-library.js';
import { chooseSpares } from '../src/node/tidy/choose.js';
import { extrasIn } from '../src/node/tidy/extras.js';
import { openFolder } from '../src/node/tidy/files.js';
import { References } from '../src/node/tidy/references.js';
import { folderWith, meshkind } from './support/files.js';
import { binaryPly, meshXml, modelXml, step, textStl, threeMf, zip } from './support/formats.js';
import { brick, cube, flipped, generated, mapped, mirrored, scaled } from './support/meshes.js';
import { snapshot, sparesOf } from './support/tidy.js';

const chair = generated('chair', 1);
const moved = (mesh) => mapped(mesh, ([x, y, z]) => [y + 1, z, x]);
const textOf = (format, mesh) => Buffer.from(WRITERS[format](mesh)).toString();

function stlWith(change, mesh = brick) {
  const bytes = Buffer.from(WRITERS.stl(mesh));
  change(bytes);
  return bytes;
}

test('the plan lists copies, largest first, keeps variants and archives, and changes nothing', async () => {
  const skewed = mapped(chair, ([x, y, z]) => [x + 0.3 * y + 0.2 * z * z, y + 0.1 * z, z]);
  const folder = folderWith({
    'set/chair.stl': skewed,
    'set/chair (1).stl': skewed,
    'set/chair turned.obj': moved(skewed),
    'set/big.stl': scaled(skewed, 2),
    'set/big again.off': scaled(skewed, 2),
    'set/left.stl': mirrored(skewed),
    'set/a.zip': zip({ 'a.stl': WRITERS.stl(brick), 'b.stl': WRITERS.stl(brick) }),
    'set/unpacked brick.stl': brick,
  });
  const before = snapshot(join(folder, 'set'));
  const { status, lines } = await meshkind(folder, 'tidy set --json');
  assert.equal(status, 0);
  assert.deepEqual(Object.fromEntries(lines.map(({ path, keeps }) => [path, keeps])), {
    'set/chair (1).stl': 'set/chair.stl',
    'set/chair turned.obj': 'set/chair.stl',
    'set/big again.off': 'set/big.stl',
  });
  const sizes = lines.map(({ path }) => readFileSync(join(folder, path)).length);
  assert.deepEqual(
    lines.map(({ bytes }) => bytes),
    sizes.toSorted((a, b) => b - a),
  );
  const { stdout } = await meshkind(folder, 'tidy set');
  assert.match(stdout, /chair \(1\).stl\n +same bytes as set\/chair.stl, which stays: it has the plainer name/);
  assert.match(stdout, /3 spares, [\d.]+ kB, among 7 meshes/);
  assert.deepEqual(snapshot(join(folder, 'set')), before);
});

test('a repaired mesh stays, whatever its name', async () => {
  const folder = folderWith({ 'a.stl': flipped(brick, seededRandom(1)), 'a (1) repaired.stl': brick });
  assert.deepEqual(await sparesOf(folder), { 'a.stl': 'a (1) repaired.stl' });
});

test('a mesh and its own vertices as a point cloud stand in for neither', async () => {
  for (const mesh of [chair, generated('mug', 1)]) {
    const cloud = binaryPly({ positions: mesh.positions, indices: [] });
    const folder = folderWith({ 'a.ply': cloud, 'a (1).ply': cloud, 'mesh.ply': mesh });
    const { spares, skipped } = await tidy(folder);
    assert.deepEqual(
      spares.map(({ path, keeps }) => [path, keeps]),
      [[join(folder, 'a (1).ply'), join(folder, 'a.ply')]],
    );
    assert.deepEqual(skipped, []);
  }
});

test('a file that cannot be read is never part of a clean bill', async () => {
  const { status, stdout } = await meshkind(
    folderWith({ 'set/a.stl': cube, 'set/b.stl': 'solid x\nfacet' }),
    'tidy set',
  );
  assert.equal(status, 3);
  assert.match(stdout, /1 file could not be compared/);
});

test('only what is known to be plain geometry passes as such', async () => {
  const [obj, ply, off] = ['obj', 'ply', 'off'].map((format) => textOf(format, brick));
  const plain = {
    'a.stl': brick,
    'spaces.stl': stlWith((bytes) => bytes.write('  ', 132)),
    'text.STL': textStl(brick),
    'a.obj': `# made by hand\r\no brick\r\nvn 0 0 1\r\ns off\r\n${obj}`,
    'a.ply': ply.replace('element', 'comment made by hand\nelement'),
    'binary.ply': binaryPly(brick),
    'a.off': `# a remark\n${off}`,
    'fused.off': off.replace('OFF\n', 'OFF'),
  };
  const richer = {
    'viscam.stl': stlWith((bytes) => bytes.writeUInt16LE(0x801f, bytes.length - 2)),
    'magics.stl': stlWith((bytes) => bytes.write('COLOR=abcd')),
    'trailer.stl': Buffer.concat([WRITERS.stl(brick), Buffer.from('settings')]),
    'patches.stl': `${textStl(brick)}\n${textStl(cube)}`,
    'coloured.stl': `${textStl(brick)}`.replace('facet', 'color 1 0 0\nfacet'),
    'colours.obj': obj.replace('\n', ' 1 0 0\n'),
    'zbrush.obj': `${obj}#MRGB ffff0000`,
    'uv.obj': `${obj}vt 0 0\n`,
    'material.obj': `usemtl red\n${obj}`,
    'groups.obj': `g lid\n${obj}g base\n`,
    'colours.ply': ply.replace('element face', 'property uchar red\nelement face'),
    'faces.ply': ply.replace('end_header', 'property list uchar float texcoord\nend_header'),
    'texture.ply': ply.replace('element', 'comment TextureFile a.png\nelement'),
    'colours.off': `C${off}`,
    'faces.off': `${off.trimEnd()} 255 0 0\n`,
    'other.stl': ply,
    ...Object.fromEntries(['3mf', 'glb', 'step', 'fbx', 'dae', 'stl.gz'].map((format) => [`a.${format}`, 'x'])),
  };
  const folder = folderWith({ ...plain, ...richer });
  for (const name of Object.keys({ ...plain, ...richer })) {
    const extras = await extrasIn(join(folder, name), readFileSync(join(folder, name)).length);
    assert.equal(extras === undefined, name in plain, name);
  }
});

test('colours, projects and CAD sources stay, and only the same bytes stand in for them', async () => {
  const red = stlWith((bytes) => bytes.writeUInt16LE(0x801f, 132));
  const project = threeMf(modelXml(`<object id="1">${meshXml(brick)}</object>`));
  const folder = folderWith({ 'a.stl': brick, 'red.stl': red, 'red (2).stl': red, 'project.3mf': project });
  assert.deepEqual(await sparesOf(folder), { 'a.stl': 'red.stl', 'red (2).stl': 'red.stl' });
  const { spares, kept } = await tidy(folderWith({ 'a.step': step([brick]), 'export.stl': brick }));
  assert.deepEqual(spares, []);
  assert.deepEqual(
    kept.map(({ reason }) => reason),
    ['it is a CAD source', 'it is the mesh of a CAD source'],
  );
});

test('the same bytes with other textures are no spare, nor with textures that cannot be seen', async () => {
  const model = (name, texture) => ({
    [`${name}/m.obj`]: `mtllib m.mtl\n${textOf('obj', brick)}`,
    [`${name}/m.mtl`]: 'map_Kd skin.png\n',
    [`${name}/skin.png`]: texture,
  });
  assert.deepEqual(await sparesOf(folderWith({ ...model('a', 'red'), ...model('b', 'blue'), ...model('c', 'red') })), {
    'c/m.obj': 'a/m.obj',
  });
  const outside = `mtllib ../../m.mtl\n${textOf('obj', brick)}`;
  const folder = folderWith({ 'set/a/m.obj': outside, 'set/a/b/m.obj': outside, 'm.mtl': 'Kd 1 0 0' });
  assert.deepEqual(await sparesOf(join(folder, 'set')), {});
});

test('a reference keeps the file that it means, however it is written', () => {
  const meshes = [
    'arm-main/meshes/Base é.stl',
    'backup/Base é.stl',
    'backup/left_hub.stl',
    'cad/hub.stl',
    'cad/old/hub.stl',
    'cad/nut.step',
  ];
  const cases = [
    ['arm-main/urdf/a.urdf', '<mesh filename="package://arm/meshes/Base é.stl"/>', [0]],
    ['arm-main/model.sdf', '<uri>model://arm/meshes/base%20%C3%A9.STL</uri>', [0]],
    ['scene.json', '{"mesh": "C:\\\\work\\\\backup\\\\Base \\u00e9.stl"}', [1]],
    ['arm-main/a.xml', Buffer.from('\ufeff<mesh file="Base &#233;.stl"/>', 'utf16le'), [0, 1]],
    ['arm-main/urdf/a.xacro', `<mesh filename="$(find arm)/meshes/\${link}.stl"/>`, [0]],
    ['cad/a.scad', 'import("hub.stl");', [3]],
    ['cad/a.scad', 'import(str(name, ".stl"));', [3, 4]],
    ['cad/a.scad', `${' '.repeat(2 ** 22 - 14)}import("old/hub.stl");`, [4]],
    ['labels.csv', 'path,label\nbackup/left_hub.stl#2,hub\n', [2]],
    ['cad/all.step', "#1=DOCUMENT_FILE(\n'nut.step','');", [5]],
    ['cad/copy.step', "FILE_NAME('nut.step');", []],
    ['cad/a.gltf', '{"buffers": [{"uri": "hub.stl"}], "name": "old/hub.stl"}', [3]],
    ['cad/a.obj', '# from old/hub.stl\ncall hub.stl\n', [3]],
    ['cad/hub.stl.meta', 'guid: 1', [3]],
    ['plan.csv', 'path,keeps,bytes\ncad/hub.stl,cad/old/hub.stl,1\n', []],
    ['.gitattributes', '*.stl binary\n', []],
  ];
  for (const [name, text, expected] of cases) {
    const folder = openFolder(folderWith({ [name]: text }));
    const paths = meshes.map((mesh) => join(folder.real, mesh));
    const references = new References(paths);
    references.scan(folder);
    assert.deepEqual(
      range(paths.length).filter((k) => references.reasonFor(paths[k])),
      expected,
      `${name} ${text.slice(-40)}`,
    );
  }
});

test('a file that is referred to or linked stays, and a link stands in for nothing', async () => {
  const folder = folderWith({
    'set/a.stl': brick,
    'set/used copy.stl': brick,
    'set/part.scad': 'import("used copy.stl");',
    'set/target (1).stl': brick,
    'set/twice (1).stl': brick,
    'set/lone cube.stl': cube,
    'elsewhere/c.stl': cube,
  });
  const path = (name) => join(folder, name);
  symlinkSync('target (1).stl', path('set/b.stl'));
  linkSync(path('set/twice (1).stl'), path('elsewhere/twice.stl'));
  symlinkSync(path('elsewhere'), path('set/more'));
  symlinkSync(path('elsewhere/c.stl'), path('set/c.stl'));
  symlinkSync(path('set'), path('alias'));
  assert.deepEqual(Object.keys(await sparesOf(path('set'))), ['a.stl']);
  assert.deepEqual(Object.keys(await sparesOf(path('alias'))), ['a.stl']);
});

test('labels decide before names, a folder to keep before labels, and no label is lost', async () => {
  const names = ['a.stl', 'b (1).stl', 'b (2).stl', 'c (1).stl', 'vault/old copy.stl'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, brick])));
  const label = async (library, labels) => {
    await index(folder, library);
    await setLabels(
      library,
      Object.entries(labels).map(([name, text]) => ({ path: join(folder, name), label: text })),
    );
  };
  const library = join(folderWith(), 'own.library');
  await label(library, { 'b (1).stl': 'keep', 'b (2).stl': 'keep', 'c (1).stl': 'reject' });
  assert.deepEqual(await sparesOf(folder, { library }), {
    'a.stl': 'b (1).stl',
    'b (2).stl': 'b (1).stl',
    'vault/old copy.stl': 'b (1).stl',
  });
  assert.deepEqual(await sparesOf(folder, { library, keep: 'vault' }), {
    'a.stl': 'vault/old copy.stl',
    'b (2).stl': 'b (1).stl',
  });
  await label(await preparePageLibrary(), { 'c (1).stl': 'brick' });
  assert.deepEqual(new Set(Object.values(await sparesOf(folder))), new Set(['c (1).stl']));
  await assert.rejects(tidy(folder, { library: `${library}.absent` }), { code: 'NOT_FOUND' });
  await assert.rejects(tidy(folder, { keep: 'absent' }), { code: 'NOT_FOUND' });
});

test('a folder to keep may lie outside', async () => {
  const folder = folderWith({ 'inbox/a.stl': brick, 'shelf/b (1).stl': brick, 'shelf/b (2).stl': brick });
  assert.deepEqual(await sparesOf(join(folder, 'inbox'), { keep: join(folder, 'shelf') }), {
    'a.stl': '../shelf/b (1).stl',
  });
});

test('whatever the proofs say, each spare loses nothing beside a file that stays', () => {
  let spareCount = 0;
  for (const seed of range(300)) {
    const random = seededRandom(seed);
    const below = (count) => Math.floor(count * random());
    // Shapes are copies only one step apart, so that chains of copies drift.
    const contents = range(5).map((k) => ({
      hash: `${k}`,
      at: below(4),
      fineness: below(3),
      extras: [undefined, undefined, 'colours'][below(3)],
    }));
    const files = range(2 + below(10)).map((k) => ({
      ...contents[below(5)],
      ...{ path: `${k}.stl`, inner: `${k}.stl`, real: `/${k}.stl`, size: 1, companions: '' },
      labels: ['', '', '', 'a', 'b'][below(5)],
      pinned: random() < 0.1 ? 'referred to' : undefined,
    }));
    const isCopy = (a, b) => Math.abs(a.at - b.at) <= 1;
    const choosing = chooseSpares(files);
    let step = choosing.next();
    while (!step.done) {
      const [first, second] = step.value;
      const finer = second.fineness > first.fineness ? 'second' : undefined;
      step = choosing.next({ match: { relation: isCopy(first, second) ? 'copy' : 'near' }, finer });
    }
    const { spares } = step.value;
    spareCount += spares.size;
    for (const [spare, keeper] of spares) {
      assert.ok(!spares.has(keeper) && !spare.pinned && ['', keeper.labels].includes(spare.labels), `seed ${seed}`);
      const isCovered = !spare.extras && isCopy(spare, keeper) && keeper.fineness >= spare.fineness;
      assert.ok(spare.hash === keeper.hash || isCovered, `seed ${seed}`);
    }
  }
  assert.ok(spareCount > 500, `${spareCount}`);
});

test('a plan that was saved in the folder refers to nothing, in any of its forms', async () => {
  const folder = folderWith({ 'set/a.stl': chair, 'set/b.stl': chair });
  for (const form of ['', ' --json', ' --csv']) {
    writeFileSync(join(folder, 'set/plan.txt'), (await meshkind(folder, `tidy set${form}`)).stdout);
    assert.equal((await tidy(join(folder, 'set'))).spares.length, 1, form);
  }
});

test('a USD scene keeps the layers that it refers to, or may', () => {
  const text = '#usda 1.0\ndef "a" (references = @./part.usda@) {}\n';
  const parts = ['a/b/text/part.usda', 'a/b/text/other.usda', 'a/packed/parts/part.usdz', 'a/packed/parts/part.stl'];
  const folder = openFolder(folderWith({ 'a/b/text/scene.usda': text, 'a/packed/scenes/scene.usdc': 'PXR-USDC\0' }));
  const references = new References(parts.map((path) => join(folder.real, path)));
  references.scan(folder);
  assert.deepEqual(
    parts.filter((path) => references.reasonFor(join(folder.real, path))),
    ['a/b/text/part.usda', 'a/packed/parts/part.usdz'],
  );
});
