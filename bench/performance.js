import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../dist/base/arrays.js';
import { WRITERS } from '../dist/demo/writers.js';
import { FINGERPRINT_DEFAULTS, fingerprint } from '../dist/descriptors/fingerprint.js';
import { readSource } from '../dist/formats/read.js';
import * as library from '../dist/index.js';
import { cleanMesh } from '../dist/mesh/clean.js';
import { generated, subdivided } from '../test/support/meshes.js';
import { largeSet, writeSet } from './large-set.js';
import { inTurn, meanOf, meshkind, percent, printTable, SEEDS, scratch, seconds } from './measure.js';

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { value, milliseconds: performance.now() - start };
}

async function stagesOf(path) {
  const { blocks } = FINGERPRINT_DEFAULTS;
  const file = await timed(() => readFileSync(path));
  const hash = await timed(() => createHash('sha256').update(file.value).digest());
  const read = await timed(() => readSource({ name: path, size: file.value.length, chunks: () => [file.value] }));
  const clean = await timed(() => cleanMesh(read.value.mesh));
  const [sampling, ...each] = await inTurn([[], ...blocks.map((name) => [name])], (names) =>
    timed(() => fingerprint(clean.value, { ...FINGERPRINT_DEFAULTS, blocks: names })),
  );
  return {
    'Read and hash the file': file.milliseconds + hash.milliseconds,
    Parse: read.milliseconds,
    Clean: clean.milliseconds,
    'Orient, smooth and sample': sampling.milliseconds,
    ...Object.fromEntries(
      blocks.map((name, block) => [`\`${name}\``, each[block].milliseconds - sampling.milliseconds]),
    ),
  };
}

/** Where a mesh's milliseconds go, on one core. */
export async function meshTime({ data }) {
  const sets = ['shrec11', 'modelnet10', 'shrec07'];
  const columns = await inTurn(sets, (set) => {
    const names = readdirSync(join(data, set), { recursive: true }).filter((name) => /\.o(ff|bj)$/.test(name));
    return inTurn(names, (name) => stagesOf(join(data, set, name)));
  });
  const row = (title, pick) => [title, ...columns.map((meshes) => meanOf(meshes, pick).toFixed(2))];
  printTable(
    ['Milliseconds a mesh', ...sets],
    [
      ...Object.keys(columns[0][0]).map((stage) => row(stage, (mesh) => mesh[stage])),
      row('In all', (mesh) => sum(Object.values(mesh))),
    ],
  );
}

const duration = (milliseconds) =>
  milliseconds < 1000 ? `${milliseconds.toFixed(0)} ms` : seconds(milliseconds / 1000);

async function commandAndCall(args, call) {
  const command = meanOf(await inTurn(SEEDS, () => meshkind(...args())), (run) => 1000 * run.seconds);
  await call();
  return [duration(command), duration(meanOf(await inTurn(SEEDS, () => timed(call)), (run) => run.milliseconds))];
}

/** Every command and its library call, on generated inputs of two sizes. */
export async function commands({ data }) {
  const make = await largeSet(data);
  let outputs = 0;
  const fresh = (extension) => join(scratch, `output-${outputs++}.${extension}`);
  const chair = generated('chair', 77);
  const sizes = [
    [220, chair],
    [1100, [1, 2, 3, 4, 5, 6].reduce(subdivided, chair)],
  ];
  const columns = await inTurn(sizes, async ([count, arrays]) => {
    const [folder, mesh, twin, model, indexed] = [
      writeSet(fresh('set'), count, make),
      ...['stl', 'stl', 'meshkind', 'library'].map(fresh),
    ];
    writeFileSync(mesh, WRITERS.stl(arrays));
    writeFileSync(twin, WRITERS.stl({ ...arrays, positions: arrays.positions.map((value) => -2 * value) }));
    await meshkind('train', folder, '-o', model);
    await meshkind('index', folder, '-o', indexed);
    const loaded = await library.loadModel(model);
    console.log(`${count} meshes; one of ${arrays.indices.length / 3} triangles\n`);
    const cases = {
      '`inspect` a mesh': [() => ['inspect', mesh], () => library.inspect(mesh)],
      '`classify` a mesh': [() => ['classify', model, mesh], () => library.classify(loaded, mesh)],
      '`search` by a mesh': [() => ['search', indexed, mesh], () => library.search(indexed, mesh)],
      '`compare` it with a copy': [() => ['compare', mesh, twin], () => library.compare(mesh, twin)],
      '`describe` the folder': [() => ['describe', folder, '-o', fresh('npy')], () => library.describe(folder)],
      '`classify` the folder': [() => ['classify', model, folder], () => library.classify(loaded, folder)],
      '`train`': [() => ['train', folder, '-o', fresh('meshkind')], () => library.train(folder)],
      '`evaluate`, 10 folds': [() => ['evaluate', folder], () => library.evaluate(folder)],
      '`audit`': [() => ['audit', folder], () => library.audit(folder)],
      '`duplicates`': [() => ['duplicates', folder], () => library.duplicates(folder)],
      '`index`': [() => ['index', folder, '-o', fresh('library')], () => library.index(folder, fresh('library'))],
      '`index` again': [() => ['index', folder, '-o', indexed], () => library.index(folder, indexed)],
      '`cluster`': [() => ['cluster', indexed], () => library.cluster(indexed)],
    };
    return inTurn(Object.entries(cases), async ([title, both]) => [title, ...(await commandAndCall(...both))]);
  });
  printTable(
    ['', 'Small: command', 'Small: call', 'Large: command', 'Large: call'],
    columns[0].map((row, index) => [...row, ...columns[1][index].slice(1)]),
  );
}

/** Whatever cannot use a second core runs on the main thread, so that thread's share of the work bounds it. */
export async function oneThread({ data }) {
  const set = join(data, 'modelnet10');
  const cases = {
    evaluate: ['--rotate'],
    train: ['-o', join(scratch, 'one-thread.meshkind')],
    index: ['-o', join(scratch, 'one-thread.library')],
    duplicates: [],
  };
  const rows = await inTurn(Object.entries(cases), async ([command, options]) => {
    const run = await meshkind(command, set, ...options);
    return [`\`${command}\``, seconds(run.seconds), seconds(run.cpu), percent(run.mainThread / run.cpu, 1)];
  });
  printTable(['Command', 'Time', 'CPU time', 'On the main thread'], rows);
}
