import type { Evaluation } from '../api/evaluate.js';
import type { Retrieval } from '../api/retrieval.js';
import type { View } from './terminal.js';
import { counted, listed, percent, table } from './text.js';

type Result = Omit<Evaluation, 'skipped'>;

/** A wider matrix does not fit a terminal, so its largest entries are listed instead. */
const MATRIX_CLASSES = 30;
const LISTED_CONFUSIONS = 20;

function protocolText({ protocol }: Result): string {
  if (protocol.kind === 'model')
    return `a given model on ${protocol.tested === 'all' ? 'all meshes' : `the ${protocol.tested} split`}`;
  if (protocol.kind === 'split') return `the data set's own ${protocol.tested} split`;
  const draw =
    protocol.kind === 'folds'
      ? `${protocol.folds} stratified folds`
      : `${protocol.trainPerClass} training meshes a class`;
  return protocol.repeats > 1 ? `${draw}, ${protocol.repeats} repeats` : draw;
}

function summaryLines(result: Result): string[] {
  return table([
    ['accuracy', percent(result.accuracy, 2)],
    ['error rate', percent(result.errorRate, 2)],
    ['balanced accuracy', percent(result.balancedAccuracy, 2)],
    ['top-2', percent(result.top2, 2)],
    ['mean rank', result.meanRank.toFixed(3)],
    ['mean average precision', percent(result.meanAveragePrecision, 2)],
    ['calibration error', result.calibrationError.toFixed(3)],
    ['called unknown', percent(result.unknownRate, 2)],
  ]);
}

function classLines({ perClass }: Result): string[] {
  return table([
    ['class', 'precision', 'recall', 'F-score', 'mean rank', 'avg precision', 'support'],
    ...perClass.map(({ label, precision, recall, fScore, meanRank, averagePrecision, support }) => [
      label,
      ...[precision, recall, fScore].map((rate) => percent(rate)),
      meanRank?.toFixed(2) ?? '-',
      percent(averagePrecision),
      `${support}`,
    ]),
  ]);
}

function confusionLines({ classes, confusion }: Result): string[] {
  if (classes.length <= MATRIX_CLASSES) {
    const numbers = classes.map((_, label) => `${label + 1}`);
    const rows = confusion.map((row, truth) => [
      numbers[truth],
      classes[truth],
      ...row.map((count) => `${count || '.'}`),
    ]);
    return table([['', 'true \\ predicted', ...numbers], ...rows], 'rl');
  }
  const entries = confusion.flatMap((row, truth) =>
    row.flatMap((count, guess) => (count > 0 && guess !== truth ? [{ truth, guess, count }] : [])),
  );
  const worst = entries.sort((a, b) => b.count - a.count).slice(0, LISTED_CONFUSIONS);
  const rows = worst.map(({ truth, guess, count }) => [classes[truth], classes[guess], `${count}`]);
  return [
    'The commonest confusions; --json has the whole matrix.',
    ...table([['true', 'predicted', 'meshes'], ...rows], 'll'),
  ];
}

export function alphabetLines(errors: Result['alphabetErrors'] = []): string[] {
  if (errors.length < 2) return [];
  return [
    '',
    ...table(
      [['alphabet', 'error inside the training data'], ...errors.map(({ size, error }) => [`${size}`, percent(error)])],
      'r',
    ),
  ];
}

function remarks({ unseenClasses, seenInTraining, sizeDecides }: Result): string[] {
  return [
    ...unseenClasses.map(
      ({ label, meshes, unknown }) =>
        `Not scored, since training never saw the class: ${label} (${counted(meshes, 'mesh', 'meshes')}, ${unknown} called unknown).`,
    ),
    ...(seenInTraining > 0
      ? [
          `A training mesh has the very same descriptor as ${seenInTraining} of those scored, which flatters the result.`,
        ]
      : []),
    ...(sizeDecides.length > 0
      ? [`Size helped to decide for ${listed(sizeDecides)}; --size ignore scores shape alone.`]
      : []),
  ];
}

export const evaluationView: View<Result> = {
  text: (result) => {
    const heading = `Method ${result.method}, ${protocolText(result)}: ${counted(result.meshes, 'mesh', 'meshes')} scored.`;
    return [
      ...classLines(result),
      '',
      ...confusionLines(result),
      ...alphabetLines(result.alphabetErrors),
      '',
      heading,
      ...remarks(result),
      '',
      ...summaryLines(result),
    ];
  },
  csv: ({ perClass }) => perClass.map((row) => ({ ...row })),
};

export const retrievalView: View<Omit<Retrieval, 'skipped'>> = {
  text: (result) => [
    `Retrieval among ${result.tested === 'all' ? 'all meshes' : `the ${result.tested} split`}: ${counted(result.meshes, 'query', 'queries')}.`,
    '',
    ...table([
      ['nearest neighbour', percent(result.nearestNeighbour, 2)],
      ['first tier', percent(result.firstTier, 2)],
      ['second tier', percent(result.secondTier, 2)],
      ['DCG', percent(result.dcg, 2)],
      ['mean average precision', percent(result.meanAveragePrecision, 2)],
    ]),
  ],
  csv: (result) => [result],
};
