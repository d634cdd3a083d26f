// Point clouds and scans. bench/scans.py makes the test clouds with Open3D, once, under `<data>/clouds`.
import { closeSync, existsSync, openSync, readdirSync, renameSync, writeSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../dist/base/random.js';
import { classify, isSkipped, train } from '../dist/index.js';
import {
  inTurn,
  meanOf,
  measure,
  megabytes,
  meshkind,
  percent,
  printTable,
  scratch,
  seconds,
  times,
} from './measure.js';

const SCANS = fileURLToPath(new URL('scans.py', import.meta.url));
const FOLDS = 5;
const LARGE = { points: 10_000_000, batch: 100_000 };

async function cloudsOf({ data, python }, set) {
  const folder = join(data, 'clouds', set);
  if (!existsSync(folder)) {
    await measure(python, [SCANS, 'make', join(data, set), `${folder}.partial`]);
    renameSync(`${folder}.partial`, folder);
  }
  return folder;
}

/** The set's own split, or else folds that take every fifth mesh. Each is a list of paths without an extension. */
function splitsOf(root) {
  const names = readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith('.off'))
    .map((name) => name.slice(0, -4))
    .sort();
  const splitBy = (isTest) => ({ training: names.filter((...at) => !isTest(...at)), test: names.filter(isTest) });
  if (names.some((name) => name.includes('/test/'))) return [splitBy((name) => name.includes('/test/'))];
  return Array.from({ length: FOLDS }, (_, fold) => splitBy((_, place) => place % FOLDS === fold));
}

async function accuraciesOn(options, set) {
  const [root, clouds] = [join(options.data, set), await cloudsOf(options, set)];
  const cache = join(scratch, 'points-cache');
  const labelOf = (name) => name.split('/')[0];
  const trials = await inTurn(splitsOf(root), async ({ training, test }) => {
    const fit = async (folder, extension, settings) => {
      const dataset = training.map((name) => ({ label: labelOf(name), mesh: join(folder, name + extension) }));
      return (await train(dataset, { cache, ...settings })).model;
    };
    // Of a scene, only the largest object counts.
    const score = async (model, kind, scene) => {
      const paths = test.map((name) => `${join(clouds, kind, name)}.ply${scene ? '#1' : ''}`);
      const results = await classify(model, paths, { cache, scene, top: 1 });
      return meanOf(
        results,
        (result) => !isSkipped(result) && result.label === labelOf(relative(join(clouds, kind), result.path)),
      );
    };
    const [usual, scanned] = await inTurn([false, true], (scans) => fit(root, '.off', { scans }));
    return [
      await score(usual, 'points5000'),
      await score(await fit(join(clouds, 'points2048'), '.ply'), 'points2048'),
      await score(usual, 'scan'),
      await score(scanned, 'scan'),
      await score(scanned, 'table', true),
    ];
  });
  return trials[0].map((_, row) =>
    percent(
      meanOf(trials, (trial) => trial[row]),
      1,
    ),
  );
}

export async function pointAccuracy(options) {
  const sets = ['shrec07', 'modelnet10'].filter((set) => existsSync(join(options.data, set)));
  const columns = await inTurn(sets, (set) => accuraciesOn(options, set));
  const rows = [
    'A usual model, on 5,000 points',
    'Trained and tested on 2,048 points',
    'A usual model, on one scan',
    '`--scans`, on one scan',
    '`--scans`, on one scan on a table, with `--scene`',
  ];
  printTable(
    ['', ...sets],
    rows.map((name, row) => [name, ...columns.map((column) => column[row])]),
  );
}

/** A binary PLY of points on a torus. */
function writeLargeCloud(path) {
  const file = openSync(path, 'w');
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  writeSync(file, `ply\nformat binary_little_endian 1.0\nelement vertex ${LARGE.points}\n${properties}end_header\n`);
  const [random, batch] = [seededRandom(0), new Float32Array(3 * LARGE.batch)];
  for (let written = 0; written < LARGE.points; written += LARGE.batch) {
    for (let at = 0; at < batch.length; at += 3) {
      const [round, along] = [2 * Math.PI * random(), 2 * Math.PI * random()];
      batch.set(
        [(3 + Math.cos(round)) * Math.cos(along), (3 + Math.cos(round)) * Math.sin(along), Math.sin(round)],
        at,
      );
    }
    writeSync(file, batch);
  }
  closeSync(file);
}

export async function pointSpeed(options) {
  const [meshes, clouds] = [join(options.data, 'shrec07'), join(await cloudsOf(options, 'shrec07'), 'points2048')];
  const [model, large] = [join(scratch, 'points.meshkind'), join(scratch, 'large.ply')];
  const ours = await meshkind('evaluate', clouds, '--folds', 10);
  const { result: baseline } = await measure(options.python, [SCANS, 'fpfh', clouds]);
  const scanned = await meshkind('train', meshes, '-o', model, '--scans');
  const usual = await meshkind('train', meshes, '-o', model);
  writeLargeCloud(large);
  const one = await meshkind('classify', model, large);
  printTable(
    ['', 'Time', 'Beside'],
    [
      [
        `\`evaluate\` on 400 clouds, ${percent(ours.result.accuracy, 1)} right`,
        seconds(ours.seconds),
        `${times(baseline.seconds / ours.seconds)} as fast as Open3D: ${seconds(baseline.seconds)}, ${percent(baseline.accuracy, 1)} right`,
      ],
      [
        '`train --scans` on shrec07',
        seconds(scanned.seconds),
        `${times(scanned.seconds / usual.seconds)} a usual \`train\``,
      ],
      ['`classify` on ten million points', seconds(one.seconds), megabytes(one.memory)],
    ],
  );
}
