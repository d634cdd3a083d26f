import type { Evaluation } from '../api/evaluate.js';
import type { Retrieval } from '../api/evaluate-retrieval.js';
import { classRows, commonestConfusions, countedThings, heading, remarks, summaryRows } from '../report/wording.js';
import type { ResultView } from './terminal.js';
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
      [['alphabet', 'error in cross-validation'], ...errors.map(({ size, error }) => [`${size}`, percent(error)])],
      'r',
    ),
  ];
}

export const evaluationView: ResultView<Result> = {
  text: (result) => [
    ...table(classRows(result.perClass)),
    '',
    ...confusionLines(result),
    ...alphabetLines(result.alphabetErrors),
    '',
    heading(result),
    ...remarks(result),
    '',
    ...table(summaryRows(result), 'lrl'),
  ],
  csv: ({ perClass }) => perClass.map((row) => ({ ...row })),
};

export const retrievalView: ResultView<Omit<Retrieval, 'skipped'>> = {
  text: (result) => [
    `Retrieval among ${result.tested === 'all' ? 'all meshes' : `the ${result.tested} split`}: ${counted(result.meshes, 'query', 'queries')}.`,
    '',
    ...table(
      [
        ['nearest neighbour', percent(result.nearestNeighbour, 2), "How often the first hit is of the query's class."],
        ['first tier', percent(result.firstTier, 2), 'The share of the class in as many hits as it has meshes.'],
        ['second tier', percent(result.secondTier, 2), 'The same, in twice as many hits.'],
        ['DCG', percent(result.dcg, 2), 'Discounted cumulative gain: early right hits count more.'],
        [
          'mean average precision',
          percent(result.meanAveragePrecision, 2),
          'The share of right hits so far, at each right hit.',
        ],
      ],
      'lrl',
    ),
  ],
  csv: (result) => [result],
};
