// A comparison as one HTML page that holds no script and fetches nothing.
import { html } from 'hono/html';
import type { NamedComparison } from '../align/comparison.js';
import { printable } from '../base/text.js';
import { DISTANCE_RAMP } from './difference-picture.js';
import type { DifferenceViews, ViewPair } from './difference-views.js';
import { differenceRows, measureRows, millimetres, regionRows, titlesOf, verdictOf } from './difference-wording.js';
import { type Html, name, page, pngUrl, section, table } from './markup.js';

const LISTED_REGIONS = 100;
const SIDES = ['First', 'Second'];

const OWN_STYLE = `
.views { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 480px), 1fr)); gap: 16px; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 4px 8px; align-content: start; }
.sides h3 { grid-column: 1 / -1; font-size: 0.9rem; font-weight: 600; }
.verdict::first-letter { text-transform: uppercase; }
.whole { grid-template-columns: 1fr; }
.stage { position: relative; background: var(--page); border-radius: 8px; overflow: hidden; }
.stage img { display: block; width: 100%; }
.stage figcaption { position: absolute; top: 4px; left: 8px; padding: 0 4px; border-radius: 4px; background: var(--page); font-size: 0.82rem; }
.mark { position: absolute; translate: 12px -32px; width: 20px; border-radius: 10px 10px 10px 0; background: var(--first); color: #fff; font-size: 12px; line-height: 20px; text-align: center; }
.distances { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin-bottom: 12px; color: var(--quiet); font-size: 0.82rem; }
.distances i { width: 180px; height: 10px; border-radius: 5px; background: linear-gradient(to right, ${DISTANCE_RAMP.map((stop) => `rgb(${stop.join(' ')})`).join()}); }
`;

function pairOf({ pictures, marks }: ViewPair, heading: string): Html {
  const pins = marks.map(
    ({ x, y }, index) =>
      html`<span class="mark" style="left: ${(100 * x).toFixed(1)}%; top: ${(100 * y).toFixed(1)}%">${index + 1}</span>`,
  );
  const stages = pictures.map(
    (png, side) =>
      html`<figure class="stage"><img src="${pngUrl(png)}" alt="${SIDES[side]} mesh: ${heading}">${pins}<figcaption>${SIDES[side]}</figcaption></figure>`,
  );
  return html`<div class="sides"><h3>${heading}</h3>${stages}</div>`;
}

function wholeSection({ distance, transform, regions = [] }: NamedComparison, { whole }: DifferenceViews): Html {
  const views = html`<div class="views whole">${whole.map((view, index) => pairOf(view, index ? 'From the opposite side' : 'From one side'))}</div>`;
  if (!transform) return section('The two meshes', 'Each is shown as it was saved, and both at one size.', views);
  if (regions.length === 0) return section('The two meshes', 'The first is laid where the second is.', views);
  return section(
    'Where they differ',
    'Grey is the same in both, to within tessellation and rounding. Colour shows how far a place is from the other mesh, and is faint where it lies behind the surface.',
    html`<p class="distances">0 <i></i> ${millimetres(distance ?? 0)}</p>${views}`,
  );
}

function regionsSection({ regions = [], dimensions }: NamedComparison, { closeUps }: DifferenceViews): Html {
  const shown = regions.length > LISTED_REGIONS ? ` These are the largest ${LISTED_REGIONS}.` : '';
  const views = closeUps.map((view, index) =>
    pairOf(view, `Region ${index + 1}: up to ${millimetres(regions[index].distance)} apart`),
  );
  return section(
    'Changed regions',
    `Places are in the second mesh's coordinates. In a close-up, whatever is in front of the region is cut away.${shown}`,
    [
      table(regionRows(regions.slice(0, LISTED_REGIONS), dimensions[1][0])),
      html`<br><div class="views">${views}</div>`,
    ],
  );
}

export async function renderDifference(comparison: NamedComparison, views: DifferenceViews): Promise<string> {
  const titles = titlesOf(comparison);
  const summary = [['relation', comparison.relation], ...differenceRows(comparison)];
  const body = html`<header><h1>Comparison of two meshes</h1>${titles.map((title, side) => html`<p>${SIDES[side]}: ${name(title)}</p>`)}</header>
<p class="verdict">${verdictOf({ ...comparison, a: 'the first', b: 'the second', aName: undefined, bName: undefined })}</p>
<dl>${summary.map(([term, value]) => html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>
${wholeSection(comparison, views)}
${Boolean(comparison.regions?.length) && regionsSection(comparison, views)}
${section('Measures', 'Each mesh at its own size.', table(measureRows(comparison)))}
<footer>Made by meshkind.</footer>`;
  return page(printable(`Comparison of ${titles.join(' and ')}`), body, OWN_STYLE);
}
