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
      const beside = theirs ? [theirs.toPrecision(3), `${(samplesPerSecond / theirs).toFixed(2)}×`] : ['', ''];
      return [
        `\`${network}\``,
        batch,
        samplesPerSecond.toPrecision(3),
        ...beside,
        megabytes(peakBytes),
        `${losses[0].toFixed(2)} to ${losses.at(-1).toFixed(2)} in ${steps} steps`,
      ];
    },
  );
  printTable(['Network', 'Batch', 'Samples a second', 'PyTorch', 'Ratio', 'Peak memory', 'Loss on one batch'], rows);
}

function evaluateNetwork({ data, device }, seed, ...flags) {
  return meshkind(
    'evaluate',
    join(data, 'modelnet10'),
    ...PROTOCOLS.modelnet10,
    '--method',
    'aad-cnn',
    '--size',
    'ignore',
    '--device',
    device,
    '--seed',
    seed,
    ...flags,
  );
}

export async function networkAccuracy(options) {
  const runs = await inTurn(SEEDS, (seed) => evaluateNetwork(options, seed));
  const mean = (pick) => meanOf(runs, ({ result }) => pick(result));
  printTable(
    ['Accuracy', 'Mean average precision', 'Epochs', 'Time', 'Longest time'],
    [
      [
        percent(
          mean((result) => result.accuracy),
          1,
        ),
        mean((result) => result.meanAveragePrecision).toFixed(3),
        mean((result) => result.trainings[0].epochs.length).toFixed(1),
        seconds(meanOf(runs, (run) => run.seconds)),
        seconds(Math.max(...runs.map((run) => run.seconds))),
      ],
    ],
  );
  const rows = runs[0].result.perClass.map(({ label, support }, index) => [
    label,
    ...['precision', 'recall', 'fScore'].map((name) => mean(({ perClass }) => perClass[index][name]).toFixed(3)),
    support,
  ]);
  printTable(
    ['Class', 'Precision', 'Recall', 'F-score', 'Support'],
    rows.sort((a, b) => b[3] - a[3]),
  );
}

/** A short training, the same on both sides, since the finer histogram costs four times as much. */
const SHORT = ['--epochs', 3];

export async function finerHistogram(options) {
  const rows = await inTurn(['128x16', '256x32'], async (bins) => {
    const runs = await inTurn(SEEDS, (seed) => evaluateNetwork(options, seed, '--bins', bins, ...SHORT));
    const accuracies = runs.map(({ result }) => result.accuracy);
    return [bins, percent(meanOf(accuracies, Number), 1), accuracies.map((value) => percent(value, 1)).join(', ')];
  });
  printTable(['Bins', 'Accuracy', 'Each seed'], rows);
}

/** Whether the network adds to the default method: their log probabilities, mixed in fixed shares. */
export async function combination({ data, device }) {
  const root = join(data, 'modelnet10');
  const classes = readdirSync(root).sort();
  const shares = [0, 0.1, 0.25, 0.5, 1];
  const accuracies = await inTurn(SEEDS, async (seed) => {
    const [ours, theirs] = await inTurn([[], ['--method', 'aad-cnn', '--device', device, ...SHORT]], async (flags) => {
      const model = join(scratch, 'part.meshkind');
      await meshkind('train', root, '-o', model, '--size', 'ignore', '--seed', seed, ...flags);
      return (
        await meshkind('classify', model, ...classes.map((label) => join(root, label, 'test')), '--top', classes.length)
      ).lines;
    });
    const logOf = ({ ranking }, label) => Math.log(ranking.find((entry) => entry.label === label).probability);
    const guess = (row, share) =>
      classes[
        argMax(classes.map((label) => (1 - share) * logOf(ours[row], label) + share * logOf(theirs[row], label)))
      ];
    return shares.map((share) =>
      meanOf([...ours.keys()], (row) => ours[row].path.startsWith(join(root, guess(row, share), 'test'))),
    );
  });
  printTable(
    ["The network's share", ...shares],
    [
      [
        'Accuracy',
        ...shares.map((_, index) =>
          percent(
            meanOf(accuracies, (row) => row[index]),
            1,
          ),
        ),
      ],
    ],
  );
}
