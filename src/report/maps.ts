// Low's Figure 4, the normalised confusion matrix, and Tabia's Figure 5, each mesh's score for each class.
import { html } from 'hono/html';
import { argMax, membersByClass, pick, range, sum } from '../base/arrays.js';
import { percent, printable } from '../base/text.js';
import type { Scored } from '../evaluate/evaluation.js';
import type { Metrics } from '../evaluate/metrics.js';
import { classNumbers } from '../methods/fit.js';
import { cellSize, classGrid, NAMED_CLASSES } from './class-grid.js';
import { type Html, section } from './markup.js';

/** Up to this many classes a cell has room for its number, and the two maps for each other. */
const FEW_CLASSES = 20;
/** Past this share a cell is dark enough to need white text. */
const STRONG = 0.6;
/** The image has two rows to a CSS pixel, for dense screens. */
const ROWS_A_PIXEL = 2;

function mapSection(title: string, about: string, classCount: number, grid: Html): Html {
  const order = classCount > NAMED_CLASSES ? ' The classes, too many to label, are sorted by name.' : '';
  return section(title, about + order, grid, classCount <= FEW_CLASSES ? 'half' : '');
}

export function confusionSection({ classes, confusion }: Metrics): Html {
  const totals = confusion.map(sum);
  const shares = confusion.map((row, truth) => row.map((count) => count / (totals[truth] || 1)));
  const mark = (truth: number, guess: number) => {
    const share = shares[truth][guess];
    const title = `${classes[truth]} taken for ${classes[guess]}: ${confusion[truth][guess]} of ${totals[truth]}, ${percent(share)}`;
    const number = classes.length <= FEW_CLASSES && (share === 1 ? 100 : Math.min(99, Math.round(100 * share)) || '<1');
    return html`<b class="${share > STRONG && 'strong'}" style="grid-area:${truth + 1}/${guess + 1}" title="${printable(title)}">${number}</b>`;
  };
  const marks = (classes.length > NAMED_CLASSES ? [] : shares).flatMap((row, truth) =>
    row.flatMap((share, guess) => (share > 0 ? [mark(truth, guess)] : [])),
  );
  const about = "The percentage of each class's meshes that were given each label.";
  const grid = classGrid({
    classes,
    bands: shares.map((row) => [row]),
    measure: about,
    columnsTitle: 'predicted',
    marks,
  });
  return mapSection('Confusion matrix', about, classes.length, grid);
}

/** `count` rows that stand for the meshes in order: a mesh fills several rows, or a row is the mean of several meshes. */
function resampled(meshes: Scored[], count: number, classCount: number): Float32Array[] {
  return range(count).map((row) => {
    const start = Math.floor((row * meshes.length) / count);
    const own = meshes.slice(start, Math.max(start + 1, Math.floor(((row + 1) * meshes.length) / count)));
    const means = new Float32Array(classCount);
    for (const { probabilities } of own)
      for (let label = 0; label < classCount; label++) means[label] += probabilities[label] / own.length;
    return means;
  });
}

export function scoreSection(classes: string[], scored: Scored[]): Html {
  const members = membersByClass(classNumbers(scored, classes), classes.length).map((rows, truth) =>
    pick(scored, rows).sort((a, b) => b.probabilities[truth] - a.probabilities[truth]),
  );
  const cell = cellSize(classes.length);
  const largest = Math.max(...members.map(({ length }) => length));
  const isNamed = classes.length <= NAMED_CLASSES;
  const rows = isNamed ? ROWS_A_PIXEL * cell : cell;
  const mark = ({ path, probabilities }: Scored) => {
    const best = argMax(probabilities);
    return html`<i title="${printable(`${path}: ${classes[best]}, ${percent(probabilities[best])}`)}"></i>`;
  };
  // A mesh is named only where it is tall enough to point at.
  const marks = (isNamed ? members : []).map(
    (meshes, truth) =>
      html`<div class="band" style="grid-row:${truth + 1}">${meshes.length <= cell && meshes.map(mark)}</div>`,
  );
  const about = `Each line is a mesh's probability for each class, with the surest of a class at the top${
    largest > rows ? `; where a class has over ${rows} meshes, a line is the mean of several` : ''
  }.`;
  const bands = members.map((meshes) => resampled(meshes, rows, classes.length));
  const grid = classGrid({ classes, bands, measure: about, columnsTitle: 'scored', marks });
  return mapSection('Scores by mesh', about, classes.length, grid);
}
