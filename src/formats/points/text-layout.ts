// Tells from its first lines whether a text is a table of points, and which columns hold them.
import { range } from '../../base/arrays.js';
import { quantile } from '../../base/quantile.js';
import { MIN_POINTS } from '../../mesh/cloud.js';
import { decodeText } from '../source.js';
import { placesOf } from './records.js';

export interface TextLayout {
  /** Absent where spaces or tabs part the columns. */
  delimiter?: string;
  /** The lines before the first point. */
  skippedLines: number;
  width: number;
  /** Whether a column holds words, which may have spaces in them. */
  hasWords: boolean;
  /** The columns of x, y and z, and of the normal's if there is one. */
  places: number[];
  /** Whether nothing but points would look like this. */
  isPlain: boolean;
}

export const SNIFFED_BYTES = 1 << 15;
/** A comma comes last, since it may be a decimal mark beside any of the others. */
const DELIMITERS = [';', '|', undefined, ','];
const NUMBER = /^[-+]?((\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)$/i;
const MAX_TITLE_LINES = 40;
const SAMPLED_ROWS = 64;
/** Wider tables without a header are features, and a coordinate takes more values than a label does. */
const MAX_BARE_WIDTH = 16;
const LEAST_DISTINCT = 4;
const UNIT_SLACK = 0.05;
const ALIASES: Record<string, string> = {
  easting: 'x',
  northing: 'y',
  elevation: 'z',
  height: 'z',
  points0: 'x',
  points1: 'y',
  points2: 'z',
};

function cellsOf(line: string, delimiter: string | undefined): string[] {
  const cells = line.match(new RegExp(`"[^"]*"|[^"${delimiter ?? '\\s'}]+`, 'g')) ?? [];
  return cells.map((cell) => cell.replaceAll('"', '').trim()).filter(Boolean);
}

/** `//X`, `x [m]` and `Position.X` are all x. */
function columnNames(line: string, delimiter: string | undefined): string[] {
  const plain = line.toLowerCase().replace(/^[\s#/%]+| ?(\[[^\]]{0,20}\]|\([^)]{0,20}\))/g, '');
  return cellsOf(plain, delimiter ?? (plain.includes('\t') ? '\t' : undefined)).map((cell) => {
    const name = cell
      .replace(/[^a-z\d]/g, '')
      .replace(/^(?:pos|position|point|coord)([xyz])$|^([xyz])(?:c?m|mm|coord)$/, '$1$2');
    return Object.hasOwn(ALIASES, name) ? ALIASES[name] : name;
  });
}

/** Without a header, the first three columns, and any three after them that are a unit vector. */
function barePlaces(rows: number[][], width: number): number[] {
  const isUnit = (first: number) =>
    rows.filter((row) => Math.abs(Math.hypot(...row.slice(first, first + 3)) - 1) < UNIT_SLACK).length >
    rows.length / 2;
  const normal = range(Math.max(0, Math.min(width, MAX_BARE_WIDTH) - 2)).find((first) => first >= 3 && isUnit(first));
  return normal === undefined ? [0, 1, 2] : [0, 1, 2, normal, normal + 1, normal + 2];
}

/** A table of labels or a log numbers its rows, or has columns of a few whole numbers. */
function areCoordinates(rows: number[][], width: number): boolean {
  const columns = [0, 1, 2].map((axis) => rows.map((row) => row[axis]));
  const isWhole = (column: number[]) => column.every(Number.isInteger);
  const isCounter = isWhole(columns[0]) && columns[0].every((value, row) => row === 0 || value > columns[0][row - 1]);
  const areLabels = columns.every(isWhole) && columns.some((column) => new Set(column).size < LEAST_DISTINCT);
  return rows.length >= MIN_POINTS && width <= MAX_BARE_WIDTH && !isCounter && !areLabels;
}

function layoutWith(lines: string[], delimiter: string | undefined): TextLayout | undefined {
  // Between spaces, "1.5," is a number too.
  const dataCells = (line: string) => cellsOf(line.replace(/#.*/, ''), delimiter).map((cell) => cell.replace(/,$/, ''));
  const isPoint = (cells: string[], places = [0, 1, 2]) =>
    places.slice(0, 3).every((place) => NUMBER.test(cells[place]));
  let named: number[] | undefined;
  let titleWidth = 0;
  for (const [skippedLines, line] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const cells = dataCells(line);
    const numbers = cells.filter((cell) => NUMBER.test(cell)).length;
    // A damaged first point is no title, and must be reported as any other.
    if (!isPoint(cells, named) && numbers < Math.max(2, cells.length / 2)) {
      const names = columnNames(line, delimiter);
      named = placesOf(names) ?? named;
      titleWidth = cells.length || titleWidth;
      continue;
    }
    const sample = lines.slice(skippedLines, skippedLines + SAMPLED_ROWS).map(dataCells);
    const rows = sample
      .filter((row) => isPoint(row, named))
      .map((row) => row.map((cell) => Number(cell.replace(',', '.'))));
    if (rows.length === 0) return undefined;
    const width = quantile(
      rows.map(({ length }) => length),
      0.5,
    );
    const hasWords = sample.filter((row) => !row.every((cell) => NUMBER.test(cell))).length > rows.length / 2;
    const isPlain = named !== undefined || (titleWidth !== width && areCoordinates(rows, width));
    return { delimiter, skippedLines, width, hasWords, places: named ?? barePlaces(rows, width), isPlain };
  }
  return undefined;
}

/** Undefined if no line near the top holds a point. */
export function textLayout(head: Uint8Array): TextLayout | undefined {
  const lines = decodeText(head.subarray(0, SNIFFED_BYTES)).split(/\r\n?|\n/, MAX_TITLE_LINES + SAMPLED_ROWS);
  const layouts = DELIMITERS.flatMap((delimiter) => layoutWith(lines, delimiter) ?? []);
  // "1.5, 2.5, 3.5" reads either way, but its header only by its commas.
  const isBetter = (a: TextLayout, b: TextLayout) =>
    a.skippedLines < b.skippedLines || (a.skippedLines === b.skippedLines && a.isPlain && !b.isPlain);
  return layouts.reduce((best, layout) => (isBetter(layout, best) ? layout : best), layouts[0]);
}
