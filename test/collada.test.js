import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { boundsOf, brick, cube } from './support/bounds.js';
import { near } from './support/check.js';
import { collada, geometry, input, instance, source } from './support/collada.js';
import { mapped } from './support/meshes.js';
import { factsOf } from './support/read.js';

const CUBE = geometry('g', cube);
const shifted = (x) => [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const assertBounds = async (file, expected) => near(await boundsOf('a.dae', file), expected, 1e-5);

test('each kind of face is read, whatever other indices it has', async () => {
  const ring = (low, high) => [low, low, 0, high, low, 0, high, high, 0, low, high, 0];
  const inputs = input('NORMAL', 'n', 0) + input('VERTEX', 'v', 1) + input('TEXCOORD', 't', 1);
  const list = (tag, ...corners) => `<${tag}>${corners.map((corner) => `99 ${corner}`).join('\n')}</${tag}>`;
  for (const [tag, content, area] of [
    ['triangles', list('p', 0, 1, 2), 8],
    ['polylist', `<vcount>2 4 3</vcount>${list('p', 0, 1, 0, 1, 2, 3, 4, 5, 6)}`, 18],
    ['polygons', list('p', 0, 1, 2, 4, 3), 10],
    ['polygons', `<ph>${list('p', 0, 1, 2, 3)}${list('h', 7, 6, 5, 4)}</ph>`, 12],
    ['trifans', list('p', 0, 1, 2, 3), 16],
    ['tristrips', list('p', 0, 1, 3, 2), 16],
  ]) {
    const mesh = geometry('g', { positions: [...ring(0, 4), ...ring(1, 3)] }, `<${tag}>${inputs}${content}</${tag}>`);
    near((await factsOf('a.dae', collada(mesh, instance('g')))).area, area);
  }
});

test('transforms act in order, however small, and then the unit and the up axis', async () => {
  const BRICK = geometry('g', brick);
  for (const [transforms, bounds] of [
    [`<matrix>${shifted(0.008).join(' ')}</matrix>`, [0.008, 0, 0, 1.008, 2, 3]],
    ['<translate>5 0 0</translate><rotate>0 0 2 90</rotate><scale>2 1 1</scale>', [3, 0, 0, 5, 2, 3]],
    ['<lookat>5 0 0  0 0 0  0 1 0</lookat>', [5, 0, -1, 8, 2, 0]],
    ['<skew>45  0 1 0  1 0 0</skew>', [0, 0, 0, 3, 2, 3]],
  ])
    await assertBounds(collada(BRICK, instance('g', transforms)), bounds);
  const asset = '<asset><unit meter="0,5"/><up_axis> Z_UP </up_axis></asset>';
  await assertBounds(collada(BRICK, instance('g'), asset), [0, 0, -1, 0.5, 1.5, 0]);
});

test("a library's nodes are instanced, and a file without nodes is its meshes", async () => {
  const library = `<library_nodes>${instance('g', '<translate>0 1 0</translate>', 'id="a b"')}</library_nodes>`;
  const nodes = [0, 5].map((x) => `<node><translate>${x} 0 0</translate><instance_node url="#a%20b"/></node>`);
  await assertBounds(collada(CUBE, nodes.join(''), library), [0, 1, 0, 6, 2, 1]);
  await assertBounds(collada(CUBE + geometry('h', brick), ''), [0, 0, 0, 1, 2, 3]);
});

test('an accessor picks its numbers out of a wider array', async () => {
  const positions = [7, ...range(8).flatMap((k) => [7, ...brick.positions.slice(3 * k, 3 * k + 3)])];
  const params = '<param/><param name="X"/><param name="Y"/><param name="Z"/>';
  const mesh = geometry('g', { ...brick, positions }).replace(
    'stride="3"/>',
    `stride="4" offset="1">${params}</accessor>`,
  );
  await assertBounds(collada(mesh, instance('g')), [0, 0, 0, 1, 2, 3]);
});

test('a morph and a skin over it have their saved weights and pose', async () => {
  const raised = geometry(
    'h',
    mapped(cube, ([x, y, z]) => [x, y, z + 4]),
  );
  const controllers = `<library_controllers>
<controller id="m"><morph source="#g">${source('t', ['h'], { array: 'IDREF_array' })}${source('u', [0.5])}
<targets>${input('MORPH_TARGET', 't')}${input('MORPH_WEIGHT', 'u')}</targets></morph></controller>
<controller id="k"><skin source="#m"><bind_shape_matrix>${shifted(10).join(' ')}</bind_shape_matrix>
${source('j', ['bone'], { array: 'Name_array' })}${source('b', shifted(-3), { width: 16 })}${source('w', [0.7])}
<joints>${input('JOINT', 'j')}${input('INV_BIND_MATRIX', 'b')}</joints>
<vertex_weights>${input('JOINT', 'j')}${input('WEIGHT', 'w', 1)}<vcount>${'1 '.repeat(8)}</vcount><v>${'0 0 '.repeat(8)}</v></vertex_weights>
</skin></controller></library_controllers>`;
  const user = '<node><instance_controller url="#k"><skeleton>#hip</skeleton></instance_controller></node>';
  const skeleton =
    '<node sid="bone"/><node id="hip"><translate>0 1 0</translate><node sid="bone"><scale>2 1 1</scale></node></node>';
  await assertBounds(collada(CUBE + raised, user + skeleton, controllers), [14, 1, 2, 16, 2, 3]);
  await assertBounds(collada(CUBE + raised, user, controllers), [10, 0, 2, 11, 1, 3]);
});

test('hidden nodes, collision meshes, coarser levels and broken images change nothing', async () => {
  const away = '<translate>5 0 0</translate>';
  const others = [
    instance('g', `${away}<extra><technique profile="FCOLLADA"><visibility>0.000000</visibility></technique></extra>`),
    instance('g', away, 'name="UCX_base"'),
    instance('g', away, 'name="base_LOD1"'),
  ];
  const images = '<library_images><image id="g"><init_from/></image></library_images>';
  await assertBounds(
    collada(CUBE, others.join('') + instance('g', '', 'name="base_LOD0"'), images),
    [0, 0, 0, 1, 1, 1],
  );
});

test('a refusal names its cause', async () => {
  const doubling = range(40).map((k) => `<node id="n${k}">${`<instance_node url="#n${k + 1}"/>`.repeat(2)}</node>`);
  for (const [content, code, message] of [
    [collada('', '<node><instance_camera url="#c"/></node>'), 'NO_SURFACE', /no mesh/],
    [collada(CUBE, instance('absent')), 'MALFORMED', /"#absent", which it lacks/],
    [collada('', '<node><instance_node url="wheel.dae#a"/></node>'), 'UNKNOWN_FORMAT', /another file, "wheel.dae#a"/],
    [collada('', '<node id="a"><instance_node url="#a"/></node>'), 'TOO_LARGE', /contains itself/],
    [collada('', `${doubling.join('')}<node id="n40"/>`), 'TOO_LARGE', /million instances/],
    [collada(geometry('g', { ...cube, indices: [0, 1, 8] }), instance('g')), 'MALFORMED', /vertex 8/],
    [collada(CUBE.replace('array">0 ', 'array">1.#QNAN '), instance('g')), 'MALFORMED', /not three numbers/],
    [collada(CUBE, '<node></nod>'), 'MALFORMED', /not sound XML in line 4/],
    ['<svg></svg>', 'UNKNOWN_FORMAT', /not COLLADA/],
  ])
    await assert.rejects(factsOf('a.dae', content), { code, message });
});

test('a file that is cut anywhere says so', async () => {
  const whole = collada(CUBE, instance('g'));
  for (const length of range(whole.length).slice(whole.indexOf('<library')))
    await assert.rejects(factsOf('a.dae', whole.slice(0, length)), { code: 'TRUNCATED' }, `${length}`);
});
