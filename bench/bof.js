import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineChart } from './chart.js';
import { inTurn, meanOf, meshkind, PROTOCOLS, peer, percent, printTable, SEEDS, seconds, times } from './measure.js';

const PRESETS = { defaults: [], preset: ['--preset', 'paper'] };
/** Other readings of the paper, and one departure from it, as options beside the preset. */
const READINGS = [
  ['bof-bayes'],
  ['bof-svm'],
  ['bof-svm', '-C', 0.006],
  ['bof-svm', '--kernel', 'cubic'],
  ['bof-svm', '--assignment', 'soft'],
];

/** Tables 1 and 2 of Tabia et al., which number their classes without naming them. */
const PAPER = {
  'bof-bayes': {
    right: [12, 13, 15, 15, 11, 12, 13, 14, 12, 13, 14, 14, 14, 13, 15, 13, 14, 15, 14, 12],
    ranks: [
      1.59, 1.87, 1.34, 1.32, 1.76, 1.25, 1.77, 1.33, 1.34, 1.37, 1.34, 1.38, 1.37, 1.25, 1.54, 1.98, 1.58, 1.87, 1.54,
      1.47,
    ],
  },
  'bof-svm': {
    right: [15, 16, 16, 16, 15, 16, 14, 15, 16, 14, 17, 16, 15, 14, 16, 13, 15, 16, 16, 13],
    ranks: [
      1.1, 1.24, 1.67, 1.35, 1.54, 1.38, 1.58, 1.57, 1.13, 1.58, 1.12, 1.35, 1.29, 1.22, 1.17, 1.24, 1.28, 1.34, 1.11,
      1.25,
    ],
  },
};
/** In SHREC'07's own order. */
const CLASSES =
  'human cup glasses airplane ant chair octopus table teddy hand plier fish bird spring armadillo bust mech bearing vase fourleg'.split(
    ' ',
  );

function evaluations(data, set, ...flags) {
  return inTurn(SEEDS, (seed) =>
    meshkind('evaluate', join(data, set), ...PROTOCOLS[set], '--size', 'ignore', '--seed', seed, ...flags),
  );
}

const accuracyOf = (runs) => meanOf(runs, (run) => run.result.accuracy);

export async function bofAccuracy({ data }) {
  const sets = Object.keys(PROTOCOLS);
  const rows = await inTurn(['bof-bayes', 'bof-svm', 'bof'], async (method) => [
    `\`${method}\``,
    ...(await inTurn(sets, async (set) => percent(accuracyOf(await evaluations(data, set, '--method', method)), 1))),
  ]);
  printTable(['Method', ...sets], rows);
}

export async function bofReadings({ data }) {
  const sets = ['shrec07', 'shrec11'];
  const rows = await inTurn(READINGS, async (flags) => [
    `\`${flags.join(' ')}\``,
    ...(await inTurn(sets, async (set) =>
      percent(accuracyOf(await evaluations(data, set, ...PRESETS.preset, '--method', ...flags)), 1),
    )),
  ]);
  printTable(['With `--preset paper`', ...sets], rows);
}

export async function bofTables({ data }) {
  const cell = (right, rank) => `${right} (${rank.toFixed(2)})`;
  const measuredColumn = (runs) => [
    ...CLASSES.map((name) => {
      const scores = runs.map(({ result }) => result.perClass.find(({ label }) => label === name));
      const right = meanOf(scores, ({ recall }) => 20 * recall);
      const rank = meanOf(scores, ({ meanRank }) => meanRank);
      return cell(right.toFixed(1), rank);
    }),
    percent(accuracyOf(runs), 1),
  ];
  const columns = await inTurn(Object.entries(PAPER), async ([method, { right, ranks }]) => [
    [...right.map((count, index) => cell(count, ranks[index])), percent(meanOf(right, Number) / 20, 1)],
    ...(await inTurn([PRESETS.preset, PRESETS.defaults], async (flags) =>
      measuredColumn(await evaluations(data, 'shrec07', '--method', method, ...flags)),
    )),
  ]);
  const header = ['Bayes', 'SVM'].flatMap((name) => ['paper', 'preset', 'defaults'].map((kind) => `${name}, ${kind}`));
  const names = [...CLASSES.map((name, index) => `${index + 1} ${name}`), 'Accuracy'];
  printTable(
    ['Class', ...header],
    names.map((name, row) => [name, ...columns.flat().map((column) => column[row])]),
  );
}

/** Redraws docs/alphabet.svg. */
export async function bofFigure({ data }) {
  const sizes = [10, 25, 50, 100, 150, 200, 250];
  const lines = await inTurn(Object.entries(PRESETS), async ([name, flags]) => ({
    name,
    points: await inTurn(sizes, async (size) => [
      size,
      100 * (1 - accuracyOf(await evaluations(data, 'shrec07', '--method', 'bof-bayes', '--alphabet', size, ...flags))),
    ]),
  }));
  const chart = lineChart([...lines, { name: 'paper', points: [[100, 33]] }], {
    x: ['alphabet size k', 250, 50],
    y: ['error rate, %', 70, 10],
  });
  writeFileSync(new URL('../docs/alphabet.svg', import.meta.url), chart);
  printTable(
    ['k', ...sizes],
    lines.map(({ name, points }) => [name, ...points.map(([, error]) => `${error.toFixed(1)}%`)]),
  );
}

export async function bofSpeed({ data, python }) {
  const runs = await evaluations(data, 'shrec07', '--method', 'bof-svm', '--restarts', 1);
  const baselines = await inTurn(SEEDS, () => peer(python, 'bof', join(data, 'shrec07')));
  const [ours, theirs] = [runs, baselines].map((each) => meanOf(each, (run) => run.seconds));
  printTable(
    ['Accuracy', 'Time', 'Baseline accuracy', 'Baseline time', 'Speed-up'],
    [
      [
        percent(accuracyOf(runs), 1),
        seconds(ours),
        percent(
          meanOf(baselines, (run) => run.accuracy),
          1,
        ),
        seconds(theirs),
        times(theirs / ours),
      ],
    ],
  );
}
