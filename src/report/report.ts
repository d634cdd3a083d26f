// An evaluation as one HTML page that holds no script and fetches nothing.
import { html } from 'hono/html';
import { counted, percent, printable } from '../base/text.js';
import type { Evaluation, Scored } from '../evaluate/evaluation.js';
import { type Case, casesSection, type Pictures } from './cases.js';
import { histogram } from './charts.js';
import { alphabetSection, trainingSection } from './curves.js';
import { confusionSection, scoreSection } from './maps.js';
import { type Html, name, page, section, table } from './markup.js';
import { classRows, commonestConfusions, countedThings, heading, remarks, summaryRows } from './wording.js';

export interface Report {
  /** The data set's name, if it has one. */
  subject?: string;
  /** The options that shaped the result. */
  settings: object;
  evaluation: Evaluation;
  scored: Scored[];
  /** Worst first. Only those that `shownCases` picks need pictures. */
  cases: (Case<unknown> & Pictures)[];
}

const LISTED_CONFUSIONS = 10;
const LISTED_SKIPS = 100;

/** Low's Figure 3 and Table 2. */
function classesSection(evaluation: Evaluation): Html {
  const { perClass } = evaluation;
  const tested = perClass.filter(({ support }) => support > 0);
  const rates = { 'F-score': 'fScore', precision: 'precision', recall: 'recall' } as const;
  const charts = Object.entries(rates).map(([title, field]) =>
    histogram(
      title,
      tested.map((row) => row[field]),
    ),
  );
  const ordered = perClass.toSorted((a, b) => Math.sign(b.support) - Math.sign(a.support) || a.fScore - b.fScore);
  const [header, ...rows] = classRows(ordered);
  const meanings = `Precision is how often a guess of the class was right, recall how often its meshes were recognised, and the F-score their harmonic mean. Support is the number of its ${countedThings(evaluation)}.`;
  const untested =
    tested.length < perClass.length ? ' A class with no test mesh comes last, and is in no histogram.' : '';
  return section('Classes', `The lowest F-scores come first. ${meanings}${untested}`, [
    html`<div class="charts">${charts}</div>`,
    table([header, ...rows.map(([label, ...numbers]) => [name(label), ...numbers])]),
  ]);
}

function confusionsSection(evaluation: Evaluation): Html {
  const rows = commonestConfusions(evaluation, LISTED_CONFUSIONS).map(({ label, predicted, count, share }) => [
    name(label),
    name(predicted),
    `${count}`,
    percent(share),
  ]);
  return section(
    'Commonest confusions',
    'The largest counts off the diagonal of the confusion matrix.',
    table([['true', 'predicted', countedThings(evaluation), 'of the true class'], ...rows], 2),
  );
}

function skippedSection({ skipped }: Evaluation): Html {
  const rows = skipped.slice(0, LISTED_SKIPS).map(({ path, error }) => [name(path), name(error.message)]);
  const shown = skipped.length > LISTED_SKIPS ? ` These are the first ${LISTED_SKIPS}.` : '';
  return section(
    'Left out',
    `No figure counts the ${counted(skipped.length, 'file')} that could not be used.${shown}`,
    table([['file', 'why'], ...rows], 2),
  );
}

export async function renderReport({ subject, settings, evaluation, scored, cases }: Report): Promise<string> {
  const { classes, mistakes, trainings, alphabetErrors, skipped } = evaluation;
  const title = printable(subject ? `Evaluation of ${subject}` : 'Evaluation');
  const notes = remarks(evaluation);
  const options = Object.entries(settings).map(([option, value]) => `${option} ${value}`);
  const body = html`<header><h1>${title}</h1><p>${heading(evaluation)} ${counted(classes.length, 'class', 'classes')}.</p></header>
<dl>${summaryRows(evaluation).map(([term, value, meaning]) => html`<div><dt>${term}</dt><dd>${value}</dd><dd class="meaning">${meaning}</dd></div>`)}</dl>
${notes.length > 0 && html`<ul class="remarks">${notes.map((note) => html`<li>${printable(note)}</li>`)}</ul>`}
${confusionSection(evaluation)}
${scoreSection(classes, scored)}
${casesSection(cases, mistakes.length)}
${mistakes.length > 0 && confusionsSection(evaluation)}
${classesSection(evaluation)}
${trainings && trainingSection(trainings)}
${alphabetErrors && alphabetSection(alphabetErrors)}
${skipped.length > 0 && skippedSection(evaluation)}
<footer>Made by meshkind with ${options.join(', ')}.</footer>`;
  return page(title, body);
}
