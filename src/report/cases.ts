// The meshes that a report shows: the worst mistakes or, if there are none, the closest calls.
import { html } from 'hono/html';
import { argMax } from '../base/arrays.js';
import { counted, percent, printable } from '../base/text.js';
import type { Scored } from '../evaluate/evaluation.js';
import type { Neighbour } from '../methods/predict.js';
import { type Html, name, pngUrl, section } from './markup.js';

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
const SHOWN_CLOSE_CALLS = 8;

const margin = ({ probability, rivalProbability }: Case<unknown>) => probability - rivalProbability;

/** The cases to show, worst first. Verdicts with one `item` are of one mesh. */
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
  return mistakes.length > 0 ? mistakes.slice(0, SHOWN_MISTAKES) : ordered.slice(0, SHOWN_CLOSE_CALLS);
}

function meshFigure(role: string, { path, label }: { path: string; label: string }, png?: Uint8Array): Html {
  return html`<figure title="${printable(path)}">
    ${png ? html`<img src="${pngUrl(png)}" alt="${printable(path)}">` : html`<div class="blank">no picture</div>`}
    <figcaption><small>${role}</small>${name(label)}<small>${name(path.replace(/^.*[/\\]/s, ''))}</small></figcaption>
  </figure>`;
}

function card(found: Case<unknown> & Pictures): Html {
  const { label, rival, probability, rivalProbability, misses, tests, nearest, nearestPicture } = found;
  const share = (kind: string, text: string, value: number) =>
    html`<div class="share ${kind}" style="--share:${percent(value)}">${name(text)}<span>${percent(value, 0)}</span></div>`;
  return html`<article class="case">
    <div class="pair">${meshFigure('labelled', found, found.picture)}${nearestPicture && meshFigure('nearest example', nearest, nearestPicture)}</div>
    ${share('second', rival, rivalProbability)}${share('first', label, probability)}
    ${!nearestPicture && html`<small title="${printable(nearest.path)}">nearest example: ${name(nearest.label)}</small>`}
    ${tests > 1 && misses > 0 && html`<small>wrong in ${misses} of ${tests} tests</small>`}
  </article>`;
}

export function casesSection(cases: (Case<unknown> & Pictures)[], mistakeCount: number): Html {
  const cards = html`<div class="cases">${cases.map(card)}</div>`;
  if (mistakeCount === 0)
    return section('Closest calls', 'No mesh was classified wrongly. These came nearest to it.', cards);
  return section(
    'Worst mistakes',
    `${counted(mistakeCount, 'mistake')} in all. First come the meshes where the wrong class led the true one by most; check their labels.`,
    cards,
  );
}
