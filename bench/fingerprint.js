import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, range } from '../dist/base/arrays.js';
import { inlineExecutor } from '../dist/base/executor.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { FINGERPRINT_RECIPE } from '../dist/descriptors/descriptors.js';
import { classify, evaluate, loadModel, train } from '../dist/index.js';
import { fitModel } from '../dist/methods/fit.js';
import { predict } from '../dist/methods/predict.js';
import { listDataset } from '../dist/node/datasets/dataset.js';
import { withCopyGroups } from '../dist/node/run/copy-groups.js';
import { describeExamples } from '../dist/node/run/describe-items.js';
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
    // The baseline has no seed, and takes its turn among ours so that a drift in the machine's speed hits both.
    const baselines = [];
    const runs = await inTurn(range(6), async (seed) => {
      if (seed % 3 === 1) baselines.push(await peer(python, 'fpfh', join(data, set)));
      return meshkind('evaluate', join(data, set), ...protocol, '--size', 'ignore', '--seed', seed);
    });
    const [ours, theirs] = [runs, baselines].map((each) => meanOf(each, (run) => run.seconds));
    return [
      set,
      percent(meanOf(runs, (run) => run.result.accuracy)),
      meanOf(runs, (run) => run.result.calibrationError).toFixed(3),
      seconds(ours),
      megabytes(Math.max(...runs.map((run) => run.memory))),
      percent(meanOf(baselines, (run) => run.accuracy)),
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

/** With few classes and examples: how often a stranger gets a label at 90% or more, beside the classes' own meshes. */
export async function strangers({ data }) {
  const [draws, queries] = [100, 40];
  const rows = await inTurn(['shrec07', 'kenney', 'modelnet10', 'shrec11'], async (set) => {
    const { examples } = await describeExamples(await listDataset(join(data, set), {}), FINGERPRINT_RECIPE, {});
    const classes = groupBy(await withCopyGroups(examples, FINGERPRINT_RECIPE, {}), ({ label }) => label);
    const cases = [2, 5].flatMap((count) =>
      [2, 8].flatMap((trained) => range(draws).map((seed) => [seed, count, trained])),
    );
    const rates = await inTurn(cases, async ([seed, count, trained]) => {
      const random = seededRandom(seed + 5000, count, trained);
      const own = shuffled(
        classes.filter(({ length }) => length > trained),
        random,
      ).slice(0, count);
      const drawn = own.map((members) => shuffled(members, random));
      const model = await fitModel(
        drawn.flatMap((members) => members.slice(0, trained)),
        {},
        inlineExecutor,
      );
      const verdicts = (meshes) => predict(model, shuffled(meshes, random).slice(0, queries), inlineExecutor);
      const known = await verdicts(drawn.flatMap((members) => members.slice(trained)));
      const others = await verdicts(classes.filter((members) => !own.includes(members)).flat());
      const isSure = ({ unknown, probabilities }) => !unknown && Math.max(...probabilities) >= 0.9;
      return [others, known].flatMap((found) => [meanOf(found, isSure), meanOf(found, ({ unknown }) => unknown)]);
    });
    return [
      set,
      ...range(4).map((column) =>
        percent(
          meanOf(rates, (rate) => rate[column]),
          1,
        ),
      ),
    ];
  });
  printTable(['Set', 'Strangers: sure', 'Strangers: unknown', 'Own classes: sure', 'Own classes: unknown'], rows);
}

/** One and two labels a class, without and with the scored shapes as unlabelled ones. */
export async function unlabelled({ data }) {
  const options = { cache: join(scratch, 'unlabelled') };
  const cases = ['shrec07', 'shrec11', 'kenney'].flatMap((set) => [1, 2].map((count) => [set, count]));
  const rows = await inTurn(cases, async ([set, trainPerClass]) => {
    const cells = await inTurn([false, true], async (unlabelled) => {
      const runs = await inTurn(SEEDS, (seed) =>
        evaluate(join(data, set), { ...options, trainPerClass, repeats: 10, unlabelled, seed }),
      );
      return [
        percent(
          meanOf(runs, (run) => run.accuracy),
          1,
        ),
        meanOf(runs, (run) => run.calibrationError).toFixed(3),
      ];
    });
    return [set, trainPerClass, ...cells.flat()];
  });
  printTable(['Set', 'Labels a class', 'Alone', 'Calibration error', 'With unlabelled', 'Calibration error'], rows);
}
