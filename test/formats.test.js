import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, spans } from '../src/base/arrays.js';

import { seededRandom } from '../src/base/random.js';
import { WRITERS } from '../src/demo/writers.js';
import { LineReader, vertexTable } from '../src/formats/lines.js';
import { ByteReader } from '../src/formats/source.js';
import { MeshBuilder } from '../src/mesh/builder.js';
import { fixture, near } from './support/check.js';
import { textStl } from './support/formats.js';
import { brick, sphere } from './support/meshes.js';
import { factsOf, read } from './support/read.js';

const BRICK = [12, 22, Math.sqrt(14)];
const KNOWN = {
  'obj_concave_ngon.obj': [4, 5, Math.sqrt(18)],
  'obj_mixed_quads_tris.obj': BRICK,
  'obj_utm_offset.obj': [12, 0.22, Math.sqrt(0.14)],
  'obj_uv_seams.obj': BRICK,
  'off_blank_lines.off': BRICK,
  'off_coff.off': BRICK,
  'off_counts_on_header_line.off': BRICK,
  'off_double_sided.off': [24, 44, Math.sqrt(14)],
  'off_fused_header.off': BRICK,
  'off_zero_area_faces.off': [14, 22, Math.sqrt(14)],
  'ply_big_endian.ply': BRICK,
  'ply_crlf_binary.ply': BRICK,
  'stl_binary_solid_header.stl': BRICK,
};
const measures = ({ triangles, area, diagonal }) => [triangles, area, diagonal];

const TEXTS = {
  ...Object.fromEntries(
    ['obj', 'off', 'ply'].map((format) => [`a.${format}`, Buffer.from(WRITERS[format](brick)).toString()]),
  ),
  'a.stl': textStl(brick),
};

for (const [name, expected] of Object.entries(KNOWN)) {
  test(`reads ${name}, whole and three bytes at a time`, async () => {
    for (const chunkBytes of [Infinity, 3])
      near(measures(await factsOf(name, fixture(`meshes/${name}`), chunkBytes)), expected, 1e-5);
  });
}

const SAVINGS = {
  'Windows line endings': (text) => text.replaceAll('\n', '\r\n'),
  'old Mac line endings': (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'upper case': (text) => text.toUpperCase(),
  'tabs and indents': (text) => text.replaceAll(' ', ' \t').replaceAll('\n', ' \n  '),
  'comments and blank lines': (text) => text.replaceAll('\n', ' # é 1 2 3 \\\n\n'),
  'continued lines': (text) => text.replace(/ (\d+)\n/g, ' \\\r\n$1\n'),
  'decimal commas': (text) => text.replaceAll('0.5', '0,5'),
  'exponents and plus signs': (text) => text.replaceAll('-0.5', '-.05E+1').replaceAll('0.5', '+5e-001'),
  'no last line break': (text) => text.trimEnd(),
};

for (const [how, save] of Object.entries(SAVINGS)) {
  test(`text with ${how} reads the same`, async () => {
    for (const [name, text] of Object.entries(TEXTS)) near(measures(await factsOf(name, save(text))), BRICK);
  });
}

test('the content decides the format, not the name', async () => {
  for (const text of Object.values(TEXTS)) near(measures(await factsOf('wrong.ply', text)), BRICK);
  near(measures(await factsOf('nameless', WRITERS.stl(brick))), BRICK);
});

test('numbers parse as JavaScript parses them', async () => {
  const random = seededRandom(1);
  const words = range(6000).map((k) => {
    const value = (random() - 0.5) * 10 ** Math.floor(30 * random() - 15);
    return [value.toFixed(k % 25), value.toExponential(k % 21), `${Math.round(value)}`][k % 3];
  });
  const bytes = Buffer.from(words.join('\n'));
  const lines = new LineReader(new ByteReader({ size: bytes.length, chunks: () => [bytes] }));
  const values = [];
  await lines.each(() => values.push(lines.values[lines.start]));
  assert.equal(values.length, words.length);
  for (const [k, word] of words.entries()) near(values[k], Number(word), 1e-10 * Math.abs(Number(word)));
});

test('a long file reads the same in any chunks, and its errors name the right line', async () => {
  const ball = sphere(20);
  for (const [format, write] of Object.entries(WRITERS)) {
    assert.deepEqual(await read(`a.${format}`, write(ball), 1001), await read(`a.${format}`, write(ball)));
  }
  const lines = Buffer.from(WRITERS.obj(ball)).toString().split('\n');
  await assert.rejects(read('a.obj', lines.with(2499, 'v 1 two 3').join('\r\n')), /line 2500 .* "v 1 two 3"/);
});

test('OBJ corners may count backwards, and name texture and normal', async () => {
  const text = 'v 0 0 0\nv 3 0 0\nv 0 4 0 1 0 0\nvn 0 0 1\nl 1 2\nf -3//1 -2/1/1 3/1\n';
  near(measures(await factsOf('a.obj', text)), [1, 6, 5]);
});

test('any simple polygon keeps its area and gives two triangles fewer than its corners', async () => {
  const random = seededRandom(2);
  for (const corners of range(40).map((k) => 4 + (k % 10))) {
    const radii = range(corners).map(() => 0.1 + random());
    const turn = (2 * Math.PI) / corners;
    const vertices = radii.map((radius, k) => `v ${radius * Math.cos(k * turn)} 7 ${radius * Math.sin(k * turn)}\n`);
    const area = radii.reduce((total, radius, k) => total + (radius * radii.at(k - 1) * Math.sin(turn)) / 2, 0);
    const facts = await factsOf(
      'a.obj',
      `${vertices.join('')}f ${range(corners)
        .map((k) => k + 1)
        .join(' ')}\n`,
    );
    near([facts.triangles, facts.area], [corners - 2, area], 1e-5);
  }
});

test('a bent polygon keeps the corner that projects onto an edge', async () => {
  const facts = await factsOf('a.obj', 'v 0 0 0\nv 2 0 1\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4 5\n');
  assert.deepEqual([facts.triangles, facts.boundaryEdges, facts.box[2]], [3, 5, 1]);
});

test('PLY may put faces first, order its properties freely, and use strips', async () => {
  const header = [
    'ply',
    'format ascii 1.0',
    'comment from C:\\scans\\',
    'element tristrips 1',
    'property list int int vertex_indices',
    'element vertex 4',
  ];
  const properties = ['nx', 'z', 'y', 'x'].map((name) => `property double ${name}`);
  const rows = ['end_header', '5 0 1 2 3 -1', 'nan 0 0 0', 'nan 0 0 3', 'nan 0 4 0', 'nan 0 4 3'];
  near(measures(await factsOf('a.ply', [...header, ...properties, ...rows].join('\n'))), [2, 12, 5]);
});

test('nOFF states a dimension, and NOFF does not', async () => {
  const text = TEXTS['a.off'];
  for (const header of ['nOFF\n3', 'CnOFF 3', 'NOFF', 'noff'])
    near(measures(await factsOf('a.off', text.replace('OFF', header))), BRICK);
  await assert.rejects(read('a.off', text.replace('OFF', 'nOFF\n2')), /3 dimensions/);
});

test('words after an STL solid are passed over, and a second solid must still end', async () => {
  near(measures(await factsOf('a.stl', `${TEXTS['a.stl']}Written by a scanner\n`)), BRICK);
  await assert.rejects(read('a.stl', `${TEXTS['a.stl']}solid b\n`), { code: 'TRUNCATED' });
});

test('binary OFF reads in both byte orders', async () => {
  const little = Buffer.concat(
    [Int32Array.of(3, 1, 0), Float32Array.of(0, 0, 0, 3, 0, 0, 0, 4, 0), Int32Array.of(3, 0, 1, 2)].map((words) =>
      Buffer.from(words.buffer),
    ),
  );
  const big = Buffer.concat([little, Buffer.alloc(4)]).swap32();
  for (const body of [little, big])
    near(measures(await factsOf('a.off', Buffer.concat([Buffer.from('OFF BINARY\n'), body]))), [1, 6, 5]);
});

test('binary STL may state no count, or be padded', async () => {
  const bytes = Buffer.from(WRITERS.stl(brick));
  near(measures(await factsOf('a.stl', Buffer.from(bytes).fill(0, 80, 84))), BRICK);
  for (const padding of [7, 100])
    near(measures(await factsOf('a.stl', Buffer.concat([bytes, Buffer.alloc(padding)]))), BRICK);
});

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const REFUSALS = [
  ['a.stl', fixture('meshes/stl_truncated.stl'), 'TRUNCATED', /of its 12 triangles/],
  ['a.stl', TEXTS['a.stl'].slice(0, 300), 'TRUNCATED', /ends early/],
  ['a.obj', fixture('meshes/obj_points_only.obj'), 'NO_SURFACE', /point cloud/],
  ['a.obj', `${TRIANGLE}f 1 2 9\n`, 'MALFORMED', /vertex 9, .* 3 vertices/],
  ['a.obj', `${TRIANGLE}f 0 1 2\n`, 'MALFORMED', /line 4 .* count from 1/],
  ['a.obj', `v 1,2,3\n${TRIANGLE}f 1 2 3\n`, 'MALFORMED', /line 1/],
  ['a.obj', `v 1e999 0 0\n${TRIANGLE}f 1 2 3\n`, 'MALFORMED', /export/],
  ['a.obj', `${TRIANGLE}f 1 1 2\n`, 'NO_SURFACE', /no face has any area/],
  ['a.off', 'OFF\n4000000000 4000000000 0\n0 0 0\n', 'TRUNCATED', /4000000000 vertices/],
  ['a.ply', TEXTS['a.ply'].replace('vertex 8', 'vertex 4000000000'), 'TRUNCATED', /4000000000 vertex rows/],
  ['a.stl', '', 'UNKNOWN_FORMAT', /empty/],
  ['a.stl', 'version https://git-lfs.github.com/spec/v1\noid sha256:1\n', 'UNKNOWN_FORMAT', /Git LFS/],
  ['a.obj', '<!DOCTYPE html><title>404</title>', 'UNKNOWN_FORMAT', /HTML/],
  ['a.txt', 'hello', 'UNKNOWN_FORMAT', /no mesh and no table of points/],
  ['a.doc', 'hello', 'UNKNOWN_FORMAT', /not a format/],
];

test('a bad file is refused with its cause', async () => {
  for (const [name, content, code, message] of REFUSALS)
    await assert.rejects(factsOf(name, content), { code, message });
});

test('usual and unusual STL facets read alike, in any mix, and errors name the right line', async () => {
  const text = textStl(sphere(12));
  const expected = await read('a.stl', text.toUpperCase());
  const changes = [
    (lines) => lines,
    (lines) => lines.map((line) => `\t  ${line} \r`),
    (lines) => lines.with(7000, `# vertex 9 9 9\n${lines[7000]}`),
    (lines) => lines.with(7004, lines[7004].toUpperCase()),
    (lines) => lines.with(7000, `${lines[7000]}\nendsolid box\nsolid xyz`),
  ];
  for (const change of changes)
    assert.deepEqual(await read('a.stl', change(text.split('\n')).join('\n'), 5000), expected);
  for (const bad of ['vertex 1 2', 'vertex 1 nan 3', 'endloop'])
    await assert.rejects(read('a.stl', text.split('\n').with(7004, bad).join('\n')), /line 7005 /);
});

test('triangle lines give their numbers however they are spaced and ended, across windows', async () => {
  const random = seededRandom(3);
  const draw = (choices) => choices[Math.floor(random() * choices.length)];
  const vertices = range(1200).map((vertex) => `${vertex} ${vertex % 7} ${vertex % 3}\n`);
  for (const oddShare of [0, 0.0002, 0.3]) {
    const corners = range(3 * 20_000).map(() => Math.floor(random() ** 3 * vertices.length));
    const ending = draw(['\n', '\r\n', ' \n', ' \r\n']);
    const lines = range(corners.length / 3).map((face) => {
      const [a, b, c] = corners.slice(3 * face, 3 * face + 3);
      if (random() >= oddShare) return `3 ${a} ${b} ${c}${ending}`;
      return draw([
        `3  ${a} ${b} ${c}\n`,
        `3 ${a}\t${b} ${c}\r`,
        `3 ${a} ${b} ${c} 9 9 9\n`,
        `3 ${a} ${b} ${c}.0\n\n`,
        `3 ${a} ${`${b}`.padStart(draw([8, 9]), '0')} ${c}\n`,
      ]);
    });
    const text = `OFF\n${vertices.length} ${lines.length} 0\n${vertices.join('')}${lines.join('')}`;
    const mesh = await read('a.off', text.trimEnd());
    assert.deepEqual([...mesh.indices], corners);
    await assert.rejects(read('a.off', `${text.slice(0, -lines.at(-1).length)}3 1 2\n`), {
      message: new RegExp(`^line ${text.trimEnd().split(/\r\n|\r|\n/).length} `),
    });
  }
});

test('vertex lines give the numbers that JavaScript reads, however they are written', async () => {
  const random = seededRandom(4);
  const below = (count) => Math.floor(random() * count);
  const digits = (most) =>
    range(1 + below(most))
      .map(() => below(10))
      .join('');
  const number = () => ['', '-'][below(2)] + digits(8) + [`.${digits(7)}`, `.${digits(2)}e-${below(9)}`, ''][below(3)];
  const words = range(3 * 9000).map(number);
  const text = spans(words.length, 3).map((span) => words.slice(...span).join(' ') + ['\n', ' \r\n'][below(2)]);
  const bytes = Buffer.from(text.join(''));
  const builder = new MeshBuilder();
  const lines = new LineReader(new ByteReader({ size: bytes.length, chunks: () => [bytes] }));
  let visited = 0;
  const visit = () => {
    visited++;
    builder.append(lines.values.subarray(lines.start, lines.start + 3));
  };
  await lines.exactly(text.length, 'vertices', visit, vertexTable(builder));
  assert.ok(visited < 10);
  for (const [place, value] of builder.geometry().positions.entries())
    assert.ok(value === Number(words[place]), `${words[place]} was read as ${value}`);
});
