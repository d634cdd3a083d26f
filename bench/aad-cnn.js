import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { argMax } from '../dist/base/arrays.js';
import {
  inTurn,
  meanOf,
  measure,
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

export async function aadSpeed({ data, python }) {
  const rows = await inTurn(['shrec07', 'modelnet10'], async (set) => {
    const runs = await inTurn(SEEDS, async () => ({
      ours: await meshkind('describe', join(data, set), '--descriptor', 'aad', '-o', join(scratch, 'aad.npy')),
      theirs: await peer(python, 'aad', join(data, set)),
    }));
    const [ours, theirs] = ['ours', 'theirs'].map((side) => meanOf(runs, (run) => run[side].seconds));
    return [set, seconds(ours), seconds(theirs), times(theirs / ours)];
  });
  printTable(['Set', 'Time', 'Baseline time', 'Speed-up'], rows);
}

/** Training speed beside PyTorch, and real steps of each network. */
export async function networkSteps({ torch, device }) {
  const program = fileURLToPath(new URL('steps.js', import.meta.url));
  const rows = await inTurn(
    [
      ['compact', 40, 128],
      ['c', 4, 128],
      ['a', 4, 32],
      ['b', 4, 32],
    ],
    async ([network, steps, batch]) => {
      const { samplesPerSecond, losses, peakBytes } = (
        await measure(process.execPath, [program, network, steps, batch, device])
      ).result;
      if (!(losses.at(-1) < losses[0])) throw new Error(`the loss of net ${network} did not fall: ${losses}`);
      const theirs = batch === 128 ? (await peer(torch, 'cnn', network)).samplesPerSecond : undefined;
      const beside = theirs ? [Number(theirs.toPrecision(3)), `${(samplesPerSecond / theirs).toFixed(2)}×`] : ['', ''];
      return [
        `\`${network}\``,
        batch,
        Number(samplesPerSecond.toPrecision(3)),
        ...beside,
        megabytes(peakBytes),
        `${losses[0].toFixed(2)} to ${losses.at(-1).toFixed(2)} in ${steps} steps`,
      ];
    },
  );
  printTable(['Network', 'Batch', 'Samples a second', 'PyTorch', 'Ratio', 'Peak memory', 'Loss on one batch'], rows);
}

/** Trains on modelnet10, scores its rotated test split, and gives each test mesh's log probabilities too. */
async function trainAndTest({ data }, seed, ...flags) {
  const [root, model] = [join(data, 'modelnet10'), join(scratch, 'net.meshkind')];
  const classes = readdirSync(root).sort();
  const training = await meshkind('train', root, '-o', model, '--size', 'ignore', '--seed', seed, ...flags);
  const scoring = await meshkind('evaluate', root, '--model', model, ...PROTOCOLS.modelnet10, '--seed', seed);
  const { lines } = await meshkind(
    'classify',
    model,
    ...classes.map((label) => join(root, label, 'test')),
    '--top',
    classes.length,
  );
  return {
    ...scoring.result,
    epochs: training.result.training?.epochs.length,
    seconds: training.seconds + scoring.seconds,
    truths: lines.map(({ path }) => classes.findIndex((label) => path.startsWith(join(root, label, 'test')))),
    logs: lines.map(({ ranking }) =>
      classes.map((label) => Math.log(ranking.find((entry) => entry.label === label).probability)),
    ),
  };
}

function networkRuns(options, ...flags) {
  return inTurn(SEEDS, (seed) =>
    trainAndTest(options, seed, '--method', 'aad-cnn', '--device', options.device, ...flags),
  );
}

function summaryOf(runs) {
  const mean = (name) => meanOf(runs, (run) => run[name]);
  return [
    percent(mean('accuracy'), 1),
    runs.map(({ accuracy }) => percent(accuracy, 1)).join(', '),
    mean('meanAveragePrecision').toFixed(3),
    mean('epochs').toFixed(1),
  ];
}

const SUMMARY = ['Accuracy', 'Each seed', 'Mean average precision', 'Epochs'];

/** The compact network, its classes, and whether it adds to the default method when their log probabilities are mixed. */
export async function networkAccuracy(options) {
  const runs = await networkRuns(options);
  printTable(
    [...SUMMARY, 'Time, each seed'],
    [[...summaryOf(runs), runs.map((run) => seconds(run.seconds)).join(', ')]],
  );
  const rows = runs[0].perClass.map(({ label, support }, index) => [
    label,
    ...['precision', 'recall', 'fScore'].map((name) =>
      meanOf(runs, ({ perClass }) => perClass[index][name]).toFixed(3),
    ),
    support,
  ]);
  printTable(
    ['Class', 'Precision', 'Recall', 'F-score', 'Support'],
    rows.sort((a, b) => b[3] - a[3]),
  );

  const defaults = await inTurn(SEEDS, (seed) => trainAndTest(options, seed));
  const mixedAccuracy = (seed, share) => {
    const mixed = defaults[seed].logs.map((logs, row) =>
      logs.map((log, label) => (1 - share) * log + share * runs[seed].logs[row][label]),
    );
    return meanOf([...mixed.entries()], ([row, logs]) => argMax(logs) === runs[seed].truths[row]);
  };
  const shares = [0, 0.1, 0.25, 0.5];
  printTable(
    ["The network's share", ...shares],
    [
      [
        'Accuracy',
        ...shares.map((share) =>
          percent(
            meanOf(SEEDS, (seed) => mixedAccuracy(seed, share)),
            1,
          ),
        ),
      ],
    ],
  );
}

/** Without stretched copies on either side, since the finer histogram costs four times as much. */
export async function finerHistogram(options) {
  const rows = await inTurn(['128x16', '256x32'], async (bins) => [
    bins,
    ...summaryOf(await networkRuns(options, '--bins', bins, '--copies', 0)),
  ]);
  printTable(['Bins', ...SUMMARY], rows);
}
