// The meshes that a report shows: the worst mistakes or, if there are none, the closest calls.
import { html } from 'hono/html';
import { argMax } from '../base/arrays.js';
import { counted, percent, printable } from '../base/text.js';
import type { Scored } from '../evaluate/evaluation.js';
import type { Neighbour } from '../methods/predict.js';
import { type Html, name, pngUrl, section, table } from './markup.js';

export interface Case<Item> {
  item: Item;
  path: string;
  label: string;
  /** The likeliest class but the true one. */
  rival: string;
  probability: number;
  rivalProbability: number;
  /** How often the mesh was tested, and how often wrongly. The other fields are of its worst test. */
  tests: number;
  misses: number;
  nearest: Neighbour;
}

/** Either is absent if its mesh is not at hand. */
export interface Pictures {
  picture?: Uint8Array;
  nearestPicture?: Uint8Array;
}

const SHOWN_MISTAKES = 24;
const LISTED_MISTAKES = 2000;
const SHOWN_CLOSE_CALLS = 8;

const margin = ({ probability, rivalProbability }: Case<unknown>) => probability - rivalProbability;

/** Every mesh that was ever wrong, worst first, or else the closest calls. Verdicts with one `item` are of one mesh. */
export function worstCases<Item>(classes: string[], scored: (Scored & { item: Item })[]): Case<Item>[] {
  const numbers = new Map(classes.map((label, number) => [label, number]));
  const cases = new Map<Item, Case<Item>>();
  for (const { item, path, label, probabilities, nearest } of scored) {
    const truth = numbers.get(label) as number;
    const rival = argMax(probabilities.with(truth, -1));
    const isWrong = argMax(probabilities) !== truth;
    const earlier = cases.get(item);
    const counts = { tests: (earlier?.tests ?? 0) + 1, misses: (earlier?.misses ?? 0) + Number(isWrong) };
    const found = {
      item,
      path,
      label,
      rival: classes[rival],
      probability: probabilities[truth],
      rivalProbability: probabilities[rival],
      nearest: nearest[0],
      ...counts,
    };
    cases.set(item, earlier && margin(earlier) < margin(found) ? { ...earlier, ...counts } : found);
  }
  const ordered = [...cases.values()].sort((a, b) => margin(a) - margin(b));
  const mistakes = ordered.filter(({ misses }) => misses > 0);
  return mistakes.length > 0 ? mistakes : ordered.slice(0, SHOWN_CLOSE_CALLS);
}

/** Those that get a card, with pictures. */
export function shownCases<Entry>(cases: Entry[]): Entry[] {
  return cases.slice(0, SHOWN_MISTAKES);
}

function meshFigure(role: string, { path, label }: { path: string; label: string }, png?: Uint8Array): Html {
  return html`<figure title="${printable(path)}">
    ${png ? html`<img src="${pngUrl(png)}" alt="${printable(path)}">` : html`<div class="blank">no picture</div>`}
    <figcaption><small>${role}</small>${name(label)}<small>${name(path.replace(/^.*[/\\]/s, ''))}</small></figcaption>
  </figure>`;
}

function card(found: Case<unknown> & Pictures): Html {
  const { label, rival, probability, rivalProbability, misses, tests, nearest, nearestPicture } = found;
  const share = (kind: string, role: string, text: string, value: number) =>
    html`<div class="share ${kind}" style="--share:${percent(value)}"><small>${role}</small>${name(text)}<span>${percent(value, 0)}</span></div>`;
  return html`<article class="case">
    <div class="pair">${meshFigure('labelled', found, found.picture)}${nearestPicture && meshFigure('nearest example', nearest, nearestPicture)}</div>
    ${share('first', 'is', label, probability)}${share('second', misses > 0 ? 'taken for' : 'nearly taken for', rival, rivalProbability)}
    ${!nearestPicture && html`<small title="${printable(nearest.path)}">nearest example: ${name(nearest.label)}</small>`}
    ${tests > 1 && misses > 0 && html`<small>wrong in ${misses} of ${tests} tests</small>`}
  </article>`;
}

function otherMistakes(others: Case<unknown>[], isRepeated: boolean): Html {
  const rows = others
    .slice(0, LISTED_MISTAKES)
    .map(({ path, label, rival, rivalProbability, misses, tests }) => [
      ...[path, label, rival].map(name),
      percent(rivalProbability, 0),
      ...(isRepeated ? [`${misses} of ${tests}`] : []),
    ]);
  const title =
    others.length > LISTED_MISTAKES
      ? `The next ${LISTED_MISTAKES} of ${others.length}; --json lists them all`
      : `The other ${others.length}`;
  return html`<h3>${title}</h3>${table([['mesh', 'is', 'taken for', 'at', ...(isRepeated ? ['wrong in'] : [])], ...rows], 3)}`;
}

export function casesSection(cases: (Case<unknown> & Pictures)[], mistakeCount: number): Html {
  const shown = shownCases(cases);
  const cards = html`<div class="cases">${shown.map(card)}</div>`;
  if (mistakeCount === 0)
    return section('Closest calls', 'No mesh was classified wrongly. These came nearest to it.', cards);
  const others = cases.slice(shown.length);
  const isRepeated = cases.some(({ tests }) => tests > 1);
  const total = isRepeated
    ? `${counted(mistakeCount, 'wrong verdict')}, on ${counted(cases.length, 'mesh', 'meshes')}.`
    : `${counted(mistakeCount, 'mistake')} in all.`;
  const extent =
    others.length > 0 ? ` Only the worst ${shown.length} have a card, and the others are listed below.` : '';
  return section(
    'Worst mistakes',
    `${total}${extent} First come the meshes where the wrong class led the true one by most; check their labels.`,
    others.length > 0 ? [cards, otherMistakes(others, isRepeated)] : cards,
  );
}
