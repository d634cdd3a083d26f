import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { unzipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import papa from 'papaparse';
import { table } from '../src/cli/text.js';
import { WRITERS } from '../src/demo/writers.js';
import { describe, index, inspect, setLabels } from '../src/index.js';
import { near } from './support/check.js';
import { exampleFiles, folderWith, meshkind } from './support/files.js';
import { brick, generated } from './support/meshes.js';

const FORMULA = '=1+1, "x"\n\x1b[2J.stl';
const folder = folderWith({
  ...exampleFiles(['chair', 'mug'], 5, (label, name) => `set/${label}/${name}`),
  'new/椅子.obj': generated('chair', 50),
  'new/broken.stl': 'solid x\nfacet normal',
  'brick.ply': brick,
  [FORMULA]: generated('mug', 50),
});
const run = (args) => meshkind(folder, args);
const training = await run('train set -o m');

test('train says what it wrote, and a short piped run prints no progress', () => {
  assert.equal(training.status, 0);
  assert.match(training.stdout, /^Wrote m: 2 classes from 10 meshes/);
  assert.equal(training.stderr, '');
});

test('classify prints paths as given, and a bad file does not stop it', async () => {
  const { status, lines, stderr } = await run('classify m ./new absent.stl --json --top 1');
  assert.equal(status, 3);
  assert.deepEqual(
    lines.map(({ path, label, error }) => [path, label ?? error.code]),
    [
      ['./new/broken.stl', 'TRUNCATED'],
      ['./new/椅子.obj', 'chair'],
      ['absent.stl', 'NOT_FOUND'],
    ],
  );
  assert.deepEqual([lines[1].unknown, lines[1].ranking.length], [false, 1]);
  assert.match(stderr, /skipped .*broken.stl: the file ends early/);
});

test('classify gives each nearest example a line of its own', async () => {
  const { stdout } = await run('classify m new/椅子.obj --top 2');
  assert.match(
    stdout,
    /^.*: chair .*\n {2}nearest: set\S+ \(similarity [\d.]+\)\n {11}set\S+ \(similarity [\d.]+\)\n$/,
  );
});

test("a file's name stays text in a spreadsheet and on a terminal", async () => {
  const [row] = papa.parse((await run(['classify', 'm', FORMULA, '--csv'])).stdout, { header: true }).data;
  assert.deepEqual([row.path, row.label], [`'=1+1, "x"\\x0a\\x1b[2J.stl`, 'mug']);
  assert.match((await run(['classify', 'm', FORMULA])).stdout, /^=1\+1, "x"\\x0a\\x1b\[2J.stl: mug/);
});

test('no control or bidirectional character is printed, and JSON still holds the exact name', async () => {
  const name = 'a\x1b]0;x\x07\x9b\u202e\u2066b.stl';
  const place = folderWith({ [name]: brick, [`bad${name}`]: 'x' });
  for (const format of [[], ['--csv'], ['--json']]) {
    const result = await meshkind(place, ['inspect', name, `bad${name}`, ...format]);
    assert.doesNotMatch(result.stdout + result.stderr, /[^\P{Cc}\n]|\p{Bidi_Control}/u);
    assert.ok(result.stderr.includes('bada\\x1b]0;x\\x07\\x9b\\u202e\\u2066b.stl'));
    if (format[0] === '--json') assert.equal(result.lines[0].path, name);
  }
  for (const args of [['train', name, '-o', name], [name], ['inspect', 'a', '--jobs', name]])
    assert.doesNotMatch((await meshkind(place, args)).stderr, /[^\P{Cc}\n]|\p{Bidi_Control}/u);
});

test('columns line up beside wide and combining characters', () => {
  const rows = [
    ['椅子', '1'],
    ['e\u0301', '22'],
    ['chair', '3'],
  ];
  assert.deepEqual(table(rows), ['椅子    1', 'e\u0301      22', 'chair   3']);
});

test('inspect and describe take a library without its meshes, and inspect a model', async () => {
  const place = folderWith({ 'set/a.stl': brick, 'set/b.stl': generated('mug', 1) });
  const library = join(place, 'parts.library');
  await index(join(place, 'set'), library);
  await setLabels(library, [{ path: join(place, 'set/a.stl'), label: 'brick' }]);
  const direct = await describe(join(place, 'set'));
  rmSync(join(place, 'set'), { recursive: true });

  const [stored, mesh, model] = await inspect([library, join(folder, 'brick.ply'), join(folder, 'm')]);
  assert.deepEqual(
    { kind: stored.kind, meshes: stored.meshes, classes: stored.classes },
    { kind: 'library', meshes: 2, classes: [{ label: 'brick', meshes: 1 }] },
  );
  assert.equal(mesh.triangles, 12);
  assert.deepEqual(model.classes, [
    { label: 'chair', meshes: 5 },
    { label: 'mug', meshes: 5 },
  ]);
  assert.match(
    (await run('inspect m')).stdout,
    /model, format \d, method fingerprint.*\n.*2 classes from 10.*\n +chair +5\n/,
  );

  const essentials = ({ values, extents }) => ({ values, extents });
  assert.deepEqual((await describe(library)).map(essentials), direct.map(essentials));
  for (const name of ['v.csv', 'v.csv', 'v.parquet', 'v.npz'])
    assert.equal((await meshkind(place, `describe parts.library -o ${name}`)).status, 0);
  const read = (name) => readFileSync(join(place, name));
  const labelsOf = (rows) => rows.map(({ label }) => label);
  assert.deepEqual(labelsOf(papa.parse(`${read('v.csv')}`.trim(), { header: true }).data), ['brick', '']);
  assert.deepEqual(labelsOf(await parquetReadObjects({ file: new Uint8Array(read('v.parquet')).buffer })), [
    'brick',
    null,
  ]);
  const codes = new Uint32Array(readNpy(unzipSync(read('v.npz'))['labels.npy']).data);
  assert.equal(String.fromCodePoint(...codes), 'brick\0\0\0\0\0');
});

test("a library's embeddings come with its labels, and a mesh from outside lands in the same space", async () => {
  await run('index set -o set.library --folder-labels');
  const embed = async (inputs) => {
    assert.equal((await run(`describe ${inputs} --descriptor embedding -o e.parquet`)).status, 0);
    return parquetReadObjects({ file: new Uint8Array(readFileSync(join(folder, 'e.parquet'))).buffer });
  };
  const stored = await embed('set.library');
  const [own, stranger] = await embed(`${stored[7].path} new/椅子.obj --library set.library`);
  assert.equal(own.values.length, 256);
  near(own.values, stored[7].values, 1e-4);
  const cosine = ({ values }) => values.reduce((total, value, k) => total + value * stranger.values[k], 0);
  assert.equal(stored.toSorted((a, b) => cosine(b) - cosine(a))[0].label, 'chair');
  assert.match((await run('describe set --library set.library -o e.npy')).stderr, /library is an option of embedding/);
});

test("another descriptor of a library's meshes keeps the units that they were indexed in", async () => {
  const library = join(folderWith(), 'inches.library');
  await index(join(folder, 'brick.ply'), library, { units: 'in' });
  const [[stored], [direct]] = [
    await describe(library, { descriptor: 'd2' }),
    await describe(join(folder, 'brick.ply')),
  ];
  assert.equal(stored.values.length, 1024);
  near(
    stored.extents,
    direct.extents.map((extent) => 25.4 * extent),
  );
});

test('inspect and describe name the parts that have a name, in the same columns as those that have none', async () => {
  const place = folderWith({ 'named.obj': `o Fan duct\n${Buffer.from(WRITERS.obj(brick))}`, 'plain.stl': brick });
  for (const command of ['inspect . --parts', 'describe . --parts -o v.npy']) {
    assert.match((await meshkind(place, command)).stdout, /named.obj#1 \(Fan duct\)/);
    const { data, errors } = papa.parse((await meshkind(place, `${command} --csv`)).stdout.trim(), { header: true });
    assert.deepEqual({ names: data.map(({ name }) => name), errors }, { names: ['Fan duct', ''], errors: [] });
  }
});

test('describe labels its rows by their folders when asked', async () => {
  const { lines } = await run('describe set -o labelled.npy --folder-labels --json');
  assert.deepEqual(
    lines.map(({ label }) => label),
    lines.map(({ path }) => path.split('/')[1]),
  );
});

test('inspect measures a file', async () => {
  const [{ triangles, area, diagonal }] = (await run('inspect brick.ply --json')).lines;
  near([triangles, area, diagonal], [12, 22, Math.sqrt(14)]);
  assert.match(
    (await run('inspect brick.ply')).stdout,
    /12 triangles, 1 component, watertight\n.*box 1 × 2 × 3.*volume 6,/,
  );
});

test('evaluate prints a table, JSON or CSV', async () => {
  assert.match((await run('evaluate set')).stdout, /10 stratified folds: 10 meshes[\s\S]*accuracy +100.00%/);
  const [result] = (await run('evaluate set --json --train-per-class 2 --repeats 3')).lines;
  assert.deepEqual(
    [result.meshes, result.errorRate, result.meanRank, result.confusion],
    [
      18,
      0,
      1,
      [
        [9, 0],
        [0, 9],
      ],
    ],
  );
  assert.match((await run('evaluate set --model m --csv')).stdout, /^label,precision.*\nchair,1,1,1,1,1,5\n/);
});

function readNpy(bytes) {
  const buffer = Buffer.from(bytes);
  const start = 10 + buffer.readUInt16LE(8);
  assert.equal(start % 64, 0);
  return { header: buffer.toString('latin1', 0, start), data: new Uint8Array(buffer.subarray(start)).buffer };
}

test('describe writes the same values in every format', async () => {
  const [{ values, extents }] = await describe(join(folder, 'new/椅子.obj'));
  const written = async (name) => {
    assert.equal((await run(`describe new -o ${name}`)).status, 3);
    return readFileSync(join(folder, name));
  };
  const { header, data } = readNpy(await written('a.npy'));
  assert.match(header, /'descr': '\|i1'.*'shape': \(1, 8536,\)/);
  assert.deepEqual(new Int8Array(data), values);
  const zipped = unzipSync(await written('a.npz'));
  assert.deepEqual(new Int8Array(readNpy(zipped['values.npy']).data), values);
  assert.equal(String.fromCodePoint(...new Uint32Array(readNpy(zipped['paths.npy']).data)), 'new/椅子.obj');
  assert.deepEqual(papa.parse(`${await written('a.csv')}`, { dynamicTyping: true }).data[1], [
    'new/椅子.obj',
    ...extents,
    ...values,
  ]);
  const [row] = await parquetReadObjects({ file: new Uint8Array(await written('a.parquet')).buffer });
  assert.deepEqual([row.path, row.extent1, row.values], ['new/椅子.obj', extents[0], [...values]]);
});

test('failures exit with 1 and wrong usage with 2, without a stack trace', async () => {
  const cases = [
    ['classify brick.ply brick.ply', 1, /brick.ply is not a meshkind model/],
    ['classify m absent.stl', 1, /absent.stl: no such file/],
    ['train absent -o x', 1, /data set absent: no such file/],
    ['train new -o x', 1, /no class folders/],
    ['train set -o new', 1, /cannot write new/],
    ['train set -o brick.ply', 2, /mesh's name/],
    ['train set', 2, /--output/],
    ['evaluate set --folds 1', 2, /folds must be/],
    ['evaluate set --folds 2 --train-per-class 2', 2, /only one of/],
    ['describe set -o x.txt', 2, /\.npy/],
    ['demo set', 2, /not empty/],
    ['clasify', 2, /Did you mean classify/],
  ];
  for (const [args, status, message] of cases) {
    const result = await run(args);
    assert.deepEqual([args, result.status, result.stdout], [args, status, '']);
    assert.match(result.stderr, message);
    assert.doesNotMatch(result.stderr, /^\s+at /m);
  }
  assert.equal(existsSync(join(folder, 'x')), false);
});

test('every command shows examples', async () => {
  for (const command of [
    'demo',
    'inspect',
    'train',
    'classify',
    'evaluate',
    'describe',
    'audit',
    'compare',
    'duplicates',
    'index',
    'search',
    'cluster',
    'serve',
    'export',
    'worker',
  ]) {
    assert.match((await run(`${command} --help`)).stdout, new RegExp(`Examples:\\n  meshkind ${command}`));
  }
});

test("the demo's text has short lines, with paths inside its folder", async () => {
  const { status, stdout } = await run('demo told');
  assert.equal(status, 0);
  assert.match(stdout, /^unseen\/chair.stl: chair \d/m);
  assert.deepEqual(
    stdout.split('\n').filter(({ length }) => length > 100),
    [],
  );
});

test('the demo recognises its unseen shapes, and calls the spring unknown', async () => {
  const { status, lines } = await run('demo shown --json');
  assert.equal(status, 0);
  const verdicts = lines.filter(({ ranking }) => ranking);
  assert.equal(verdicts.length, 10);
  for (const { path, label, unknown } of verdicts)
    assert.ok(unknown ? path.includes('spring') : path.includes(label), path);
});
