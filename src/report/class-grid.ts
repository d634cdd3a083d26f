// A heat map with a column and a band of rows for each class. It is a PNG, so its size hardly grows with its cells.
import { encode } from 'fast-png';
import { html } from 'hono/html';
import { range } from '../base/arrays.js';
import { printable } from '../base/text.js';
import { type Html, name, pngUrl } from './markup.js';

export interface ClassGrid {
  classes: string[];
  /** For each true class, equally many rows, each with a share from 0 to 1 for every class. */
  bands: ArrayLike<number>[][];
  /** What a colour stands for. */
  measure: string;
  columnsTitle: string;
  /** Laid over the map. */
  marks: Html[];
}

const [RIGHT, WRONG] = [
  [37, 110, 230],
  [224, 80, 22],
];
/** Shares are drawn as opacity, so that one image suits a light page and a dark one. */
const LEVELS = 64;
const PALETTE = [RIGHT, WRONG].flatMap((colour) =>
  range(LEVELS).map((level) => [...colour, Math.round((254 * level) / (LEVELS - 1))]),
);
const LEGEND_SHARES = [0.01, 0.1, 0.25, 0.5, 1];

/** In CSS pixels. Past `NAMED_CLASSES` a cell is too small for a line of text. */
const [LEAST_CELL, MOST_CELL, USUAL_SIDE, UNNAMED_SIDE] = [14, 110, 460, 1000];
export const NAMED_CLASSES = 100;

export function cellSize(classCount: number): number {
  if (classCount > NAMED_CLASSES) return Math.max(1, Math.floor(UNNAMED_SIDE / classCount));
  return Math.min(MOST_CELL, Math.max(LEAST_CELL, Math.round(USUAL_SIDE / classCount)));
}

/** The root, or a confusion of a few percent would not show. */
const opacity = Math.sqrt;

function heatMap({ classes, bands }: ClassGrid): Uint8Array {
  const [width, height] = [classes.length, classes.length * bands[0].length];
  const data = new Uint8Array(width * height);
  let at = 0;
  for (const [truth, band] of bands.entries()) {
    for (const shares of band) {
      for (let column = 0; column < width; column++)
        data[at++] = (column === truth ? 0 : LEVELS) + Math.round((LEVELS - 1) * opacity(shares[column]));
    }
  }
  return encode({ width, height, data, channels: 1, depth: 8, palette: PALETTE });
}

function legend(): Html {
  const swatch = (colour: number[], share: number) =>
    html`<i style="background:rgb(${colour.join(' ')}/${opacity(share).toFixed(2)})"></i>`;
  return html`<p class="legend">
    <span>${swatch(RIGHT, 1)}the true class</span><span>${swatch(WRONG, 1)}another</span>
    <span>${LEGEND_SHARES.map((share) => html`<span>${swatch(RIGHT, share)}${100 * share}%</span>`)}</span>
  </p>`;
}

export function classGrid(grid: ClassGrid): Html {
  const { classes, measure, columnsTitle, marks } = grid;
  const isNamed = classes.length <= NAMED_CLASSES;
  const cell = cellSize(classes.length);
  const names = isNamed
    ? classes.map((label) => html`<div><span title="${printable(label)}">${name(label)}</span></div>`)
    : [];
  return html`<div class="scroll" tabindex="0">
    <div class="grid ${isNamed && 'named'}" style="--classes:${classes.length};--cell:${cell}px;--least:${Math.min(cell, LEAST_CELL)}px">
      <div class="corner">${columnsTitle} →<br>true ↓</div><div class="columns">${names}</div><div class="rows">${names}</div>
      <div class="map"><img alt="${measure}" src="${pngUrl(heatMap(grid))}">${marks}</div>
    </div>
  </div>${legend()}`;
}
