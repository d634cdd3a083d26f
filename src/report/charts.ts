// Histograms and line charts as plain SVG, so that a report needs no script.
import { html } from 'hono/html';
import { mean, range } from '../base/arrays.js';
import { counted, percent } from '../base/text.js';
import type { Html } from './markup.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 210, 44, 342, 10, 172];
const TICKS = 5;
const BINS = 20;
/** Keeps a rate such as 0.15, which float arithmetic may put just below its bin's edge, in its bin. */
const NUDGE = 1e-9;

export interface Axis {
  title: string;
  /** The largest value to show. An axis starts at zero. */
  most: number;
  kind: 'count' | 'rate' | 'number';
}

/** Round ticks that reach `most`, and where a value falls between `from` and `to`. */
function scaleOf({ most, kind }: Axis, from: number, to: number) {
  const rough = Math.max((most || 1) / TICKS, kind === 'count' ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const steps = Math.ceil((most || 1) / step - NUDGE);
  const place = (value: number) => Number((from + ((to - from) * value) / (steps * step)).toFixed(1));
  const text = (value: number) =>
    kind === 'rate' ? `${Number((100 * value).toPrecision(6))}%` : `${Number(value.toPrecision(6))}`;
  return { place, ticks: range(steps + 1).map((tick) => ({ at: place(tick * step), text: text(tick * step) })) };
}

type Scale = (value: number) => number;

function chart(caption: Html, across: Axis, up: Axis, draw: (x: Scale, y: Scale) => (Html | Html[])[]): Html {
  const [x, y] = [scaleOf(across, LEFT, RIGHT), scaleOf(up, BOTTOM, TOP)];
  return html`<figure class="chart"><figcaption>${caption}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${up.title} by ${across.title}">
      ${y.ticks.map(({ at, text }) => html`<path class="rule" d="M${LEFT} ${at}H${RIGHT}"/><text x="${LEFT - 6}" y="${at + 4}" text-anchor="end">${text}</text>`)}
      ${x.ticks.map(({ at, text }) => html`<text x="${at}" y="${BOTTOM + 16}">${text}</text>`)}
      <text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 4}">${across.title}</text>
      ${draw(x.place, y.place)}
    </svg></figure>`;
}

function key(style: string, text: string): Html {
  return html`<span class="key ${style}">${text}</span>`;
}

/** How many classes have each rate, and a line at the mean. */
export function histogram(title: string, rates: number[]): Html {
  const counts = range(BINS).fill(0);
  for (const rate of rates) counts[Math.min(BINS - 1, Math.floor(BINS * rate + NUDGE))]++;
  const bar = (x: Scale, y: Scale, bin: number) => {
    const [low, high] = [bin / BINS, (bin + 1) / BINS];
    return html`<path class="bar" d="M${x(low) + 1} ${BOTTOM}V${y(counts[bin])}H${x(high) - 1}V${BOTTOM}"><title>${percent(low, 0)} to ${percent(high, 0)}: ${counted(counts[bin], 'class', 'classes')}</title></path>`;
  };
  return chart(
    html`<b>Classes by ${title}</b>${key('second', `mean ${percent(mean(rates))}`)}`,
    { title, most: 1, kind: 'rate' },
    { title: 'classes', most: Math.max(...counts), kind: 'count' },
    (x, y) => [
      range(BINS).flatMap((bin) => (counts[bin] > 0 ? [bar(x, y, bin)] : [])),
      html`<path class="line second" d="M${x(mean(rates))} ${BOTTOM}V${TOP}"/>`,
    ],
  );
}

export interface Series {
  name?: string;
  style: 'first' | 'second';
  /** One for each fit. */
  lines: [x: number, y: number][][];
}

/** Up to this many, each of a lone line's points gets a dot. */
const DOTTED_POINTS = 30;

export function lineChart(across: Omit<Axis, 'most'>, up: Omit<Axis, 'most'>, series: Series[]): Html {
  const points = series.flatMap(({ lines }) => lines.flat());
  const most = (axis: number) => points.reduce((largest, point) => Math.max(largest, point[axis]), 0);
  return chart(
    html`<b>${up.title}</b>${series.map(({ name, style }) => name && key(style, name))}`,
    { ...across, most: most(0) },
    { ...up, most: most(1) },
    (x, y) =>
      series.flatMap(({ style, lines }) =>
        lines.map((line) => {
          const isDotted = line.length === 1 || (lines.length === 1 && line.length <= DOTTED_POINTS);
          const value = (b: number) => (up.kind === 'rate' ? percent(b) : b.toPrecision(3));
          return html`<polyline class="line ${style} ${lines.length > 1 && 'faint'}" points="${line.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}"/>${
            isDotted &&
            line.map(
              ([a, b]) =>
                html`<circle class="${style}" cx="${x(a)}" cy="${y(b)}" r="3"><title>${a}: ${value(b)}</title></circle>`,
            )
          }`;
        }),
      ),
  );
}
