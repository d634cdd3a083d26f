import type { Evaluation } from '../api/evaluate.js';
import type { Retrieval } from '../api/evaluate-retrieval.js';
import { classRows, commonestConfusions, countedThings, heading, remarks, summaryRows } from '../report/wording.js';
import type { View } from './terminal.js';
import { counted, percent, table } from './text.js';

type Result = Omit<Evaluation, 'skipped'>;

/** A wider matrix does not fit a terminal, so its largest entries are listed instead. */
const MATRIX_CLASSES = 30;
const LISTED_CONFUSIONS = 20;

function confusionLines(result: Result): string[] {
  const { classes, confusion } = result;
  if (classes.length <= MATRIX_CLASSES) {
    const numbers = classes.map((_, label) => `${label + 1}`);
    const rows = confusion.map((row, truth) => [
      numbers[truth],
      classes[truth],
      ...row.map((count) => `${count || '.'}`),
    ]);
    return table([['', 'true \\ predicted', ...numbers], ...rows], 'rl');
  }
  const rows = commonestConfusions(result, LISTED_CONFUSIONS).map(({ label, predicted, count }) => [
    label,
    predicted,
    `${count}`,
  ]);
  return [
    'The commonest confusions; --json has the whole matrix.',
    ...table([['true', 'predicted', countedThings(result)], ...rows], 'll'),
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

export const evaluationView: View<Result> = {
  text: (result) => [
    ...table(classRows(result.perClass)),
    '',
    ...confusionLines(result),
    ...alphabetLines(result.alphabetErrors),
    '',
    heading(result),
    ...remarks(result),
    '',
    ...table(summaryRows(result).map(([measure, value]) => [measure, value])),
  ],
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
