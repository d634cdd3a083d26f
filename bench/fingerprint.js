import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../dist/base/arrays.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { classify, loadModel, train } from '../dist/index.js';
import {
  inTurn,
  meanOf,
  megabytes,
  meshkind,
  PROTOCOLS,
  peer,
  percent,
  printTable,
  SEEDS,
  scratch,
  seconds,
  times,
} from './measure.js';

/** Accuracy and speed of the default method, beside the Open3D baseline. */
export async function accuracy({ data, python }) {
  const rows = await inTurn(Object.entries(PROTOCOLS), async ([set, protocol]) => {
    const runs = await inTurn(SEEDS, async (seed) => ({
      ...(await meshkind('evaluate', join(data, set), ...protocol, '--size', 'ignore', '--seed', seed)),
      baseline: await peer(python, 'fpfh', join(data, set)),
    }));
    const [ours, theirs] = [meanOf(runs, (run) => run.seconds), meanOf(runs, (run) => run.baseline.seconds)];
    return [
      set,
      percent(meanOf(runs, (run) => run.result.accuracy)),
      meanOf(runs, (run) => run.result.calibrationError).toFixed(3),
      seconds(ours),
      megabytes(Math.max(...runs.map((run) => run.memory))),
      percent(meanOf(runs, (run) => run.baseline.accuracy)),
      seconds(theirs),
      times(theirs / ours),
    ];
  });
  printTable(
    ['Set', 'Accuracy', 'Calibration error', 'Time', 'Peak memory', 'Baseline accuracy', 'Baseline time', 'Speed-up'],
    rows,
  );
}

/** A set that played no part in the design. */
export async function kenney({ data }) {
  const runs = await inTurn(SEEDS, (seed) =>
    meshkind('evaluate', join(data, 'kenney'), '--size', 'ignore', '--seed', seed),
  );
  printTable(['Set', 'Accuracy'], [['kenney', percent(meanOf(runs, (run) => run.result.accuracy))]]);
}

/** A modelnet10 model in use, through the command line and the library. */
export async function model({ data }) {
  const path = join(scratch, 'modelnet10.meshkind');
  const training = await meshkind('train', join(data, 'modelnet10'), '-o', path);
  const folder = join(data, 'modelnet10', 'chair', 'test');
  const files = readdirSync(folder).map((name) => join(folder, name));
  const small = files.sort((a, b) => statSync(a).size - statSync(b).size).slice(0, 10);
  const commands = await inTurn(small, (file) => meshkind('classify', path, file));
  const loaded = await loadModel(path);
  await classify(loaded, files.at(-1));
  const start = performance.now();
  await inTurn(small, (file) => classify(loaded, file));
  const call = (performance.now() - start) / small.length;
  printTable(
    ['modelnet10', 'Measured'],
    [
      ['`train`', `${seconds(training.seconds)}, ${megabytes(training.memory)}`],
      ['Model file', megabytes(statSync(path).size)],
      ['`classify` one small mesh, process start to exit', seconds(meanOf(commands, (run) => run.seconds))],
      ['The same by a library call, model loaded', `${call.toFixed(0)} ms`],
      [`\`classify\` a folder of ${files.length}`, seconds((await meshkind('classify', path, folder)).seconds)],
    ],
  );
}

/** Trains on a random half of shrec07's classes, and counts what is called unknown. */
export async function unknown({ data }) {
  const draws = 30;
  const root = join(data, 'shrec07');
  const filesOf = (label) =>
    readdirSync(join(root, label))
      .sort()
      .map((name) => join(root, label, name));
  const options = { cache: join(scratch, 'unknown'), size: 'ignore' };
  const rows = await inTurn([16, 10], async (trained) => {
    const rates = await inTurn(range(draws), async (seed) => {
      const random = seededRandom(seed);
      const labels = shuffled(readdirSync(root).sort(), random);
      const own = labels.slice(0, 10).map((label) => ({ label, files: shuffled(filesOf(label), random) }));
      const { model } = await train(
        own.flatMap(({ label, files }) => files.slice(0, trained).map((mesh) => ({ mesh, label }))),
        options,
      );
      const rate = async (files) => meanOf(await classify(model, files, options), (result) => result.unknown);
      return {
        other: await rate(labels.slice(10).flatMap(filesOf)),
        own: await rate(own.flatMap(({ files }) => files.slice(trained))),
      };
    });
    return [
      trained,
      ...['other', 'own'].map((kind) => {
        const values = rates.map((rate) => rate[kind]);
        return `${percent(meanOf(values, Number), 1)} (${percent(Math.min(...values), 0)} to ${percent(Math.max(...values), 0)})`;
      }),
    ];
  });
  printTable(['Training meshes a class', 'Flagged, other classes', 'Flagged, own classes'], rows);
}
