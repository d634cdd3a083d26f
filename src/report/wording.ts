// What the terminal and the HTML report both say of an evaluation.
import { counted, listed, percent } from '../base/text.js';
import type { Evaluation } from '../evaluate/evaluation.js';

type Result = Omit<Evaluation, 'skipped'>;

function protocolText({ protocol }: Result): string {
  if (protocol.kind === 'model')
    return `the saved model on ${protocol.tested === 'all' ? 'all meshes' : `the ${protocol.tested} split`}`;
  if (protocol.kind === 'split') return `the data set's own ${protocol.tested} split`;
  const draw =
    protocol.kind === 'folds'
      ? `${protocol.folds} stratified folds`
      : `${counted(protocol.trainPerClass, 'training mesh', 'training meshes')} a class`;
  return protocol.repeats > 1 ? `${draw}, ${protocol.repeats} repeats` : draw;
}

export function heading(result: Result): string {
  const { meshes, distinctMeshes } = result;
  const verdicts = distinctMeshes === undefined ? '' : `, ${counted(meshes, 'time')} in all`;
  return `Method ${result.method}, ${protocolText(result)}: ${counted(distinctMeshes ?? meshes, 'mesh', 'meshes')} scored${verdicts}.`;
}

/** What the figures count: with repeats, a mesh counts each time that it was scored. */
export function countedThings({ distinctMeshes }: Result): string {
  return distinctMeshes === undefined ? 'meshes' : 'verdicts';
}

/** Each measure's name, value and meaning. */
export function summaryRows(result: Result): string[][] {
  return [
    ['accuracy', percent(result.accuracy, 2), 'How often the best guess was right.'],
    ['error rate', percent(result.errorRate, 2), 'How often it was wrong.'],
    ['balanced accuracy', percent(result.balancedAccuracy, 2), 'Accuracy with every class counting the same.'],
    ['top-2', percent(result.top2, 2), 'How often the first or second guess was right.'],
    ['mean rank', result.meanRank.toFixed(3), "The right guess's mean place; 1 is best."],
    [
      'mean average precision',
      percent(result.meanAveragePrecision, 2),
      'How well each class ranks its own meshes first.',
    ],
    ['calibration error', result.calibrationError.toFixed(3), 'How far confidence is from accuracy; 0 is best.'],
    ['called unknown', percent(result.unknownRate, 2), 'These are still scored by their best guess.'],
  ];
}

/** The first row is the header. */
export function classRows(perClass: Result['perClass']): string[][] {
  return [
    ['class', 'precision', 'recall', 'F-score', 'mean rank', 'avg precision', 'support'],
    ...perClass.map(({ label, precision, recall, fScore, meanRank, averagePrecision, support }) => [
      label,
      ...[precision, recall, fScore].map((rate) => percent(rate)),
      meanRank?.toFixed(2) ?? '-',
      percent(averagePrecision),
      `${support}`,
    ]),
  ];
}

export function commonestConfusions({ classes, confusion, perClass }: Result, limit: number) {
  const entries = confusion.flatMap((row, truth) =>
    row.flatMap((count, guess) =>
      count > 0 && guess !== truth
        ? [{ label: classes[truth], predicted: classes[guess], count, share: count / perClass[truth].support }]
        : [],
    ),
  );
  return entries.sort((a, b) => b.count - a.count).slice(0, limit);
}

function leakRemarks({ leaks, seenInTraining }: Pick<Result, 'leaks' | 'seenInTraining'>): string[] {
  if (leaks?.meshes) {
    const without =
      leaks.accuracyWithout === null
        ? 'none is left without them'
        : `without them the accuracy is ${percent(leaks.accuracyWithout, 2)}`;
    return [
      `The split leaks: training has a copy or near copy of ${leaks.meshes} of the scored meshes, and ${without}.`,
    ];
  }
  return seenInTraining > 0
    ? [`A training mesh has the very same descriptor as ${seenInTraining} of those scored, which flatters the result.`]
    : [];
}

export function remarks({ unseenClasses, seenInTraining, leaks, sizeDecides, unlabelled }: Result): string[] {
  return [
    ...(unlabelled ? ['Training saw the scored shapes, unlabelled. Meshes that it has not seen may score lower.'] : []),
    ...unseenClasses.map(
      ({ label, meshes, unknown }) =>
        `Not scored, since training never saw the class: ${label} (${counted(meshes, 'mesh', 'meshes')}, ${unknown} called unknown).`,
    ),
    ...leakRemarks({ leaks, seenInTraining }),
    ...(sizeDecides.length > 0
      ? [`Size was used to recognise ${listed(sizeDecides)}; --size ignore scores shape alone.`]
      : []),
  ];
}
