// Tells from its first lines whether a text is a table of points, and which columns hold them.
import { range } from '../../base/arrays.js';
import { quantile } from '../../base/quantile.js';
import { MIN_POINTS } from '../../mesh/cloud.js';
import { decodeText } from '../source.js';
import { placesOf } from './records.js';

export interface TextLayout {
  /** Absent where blanks part the columns. */
  delimiter?: string;
  /** Whether an empty cell is a column, as it is under a header. */
  keepsEmptyCells: boolean;
  /** The lines before the first point. */
  skippedLines: number;
  width: number;
  /** Whether a column holds words. */
  hasWords: boolean;
  /** The columns of x, y and z, and of the normal's if there is one. */
  places: number[];
  /** Whether nothing but points would look like this. */
  isPlain: boolean;
}

/** The line that names x, y and z: their columns, and how many it names in all. */
interface Header {
  places: number[];
  length: number;
}

export const SNIFFED_BYTES = 1 << 15;
/** A comma comes last, since it may be a decimal mark beside any of the others. */
const DELIMITERS = [';', '|', '\t', undefined, ','];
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

/** Between delimiters a cell may be empty, but those that end a line are left out. */
function cellsOf(line: string, delimiter: string | undefined): string[] {
  const pattern = delimiter ? `(?<=^|[${delimiter}])(?:"[^"]*"|[^${delimiter}])*` : '(?:"[^"]*"|\\S)+';
  const cells = (line.match(new RegExp(pattern, 'g')) ?? []).map((cell) => cell.replaceAll('"', '').trim());
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** `//X`, `x [m]` and `Position.X` are all x. */
function columnNames(line: string, delimiter: string | undefined): string[] {
  const plain = line.toLowerCase().replace(/^[ #/%]+| ?(\[[^\]]{0,20}\]|\([^)]{0,20}\))/g, '');
  return cellsOf(plain, delimiter).map((cell) => {
    const name = cell
      .replace(/[^a-z\d]/g, '')
      .replace(/^(?:pos|position|point|coord)([xyz])$|^([xyz])(?:c?m|mm|coord)$/, '$1$2');
    return Object.hasOwn(ALIASES, name) ? ALIASES[name] : name;
  });
}

/** A table of labels or a log numbers its rows, or has columns of a few whole numbers. */
function areCoordinates(rows: number[][], width: number): boolean {
  const columns = [0, 1, 2].map((axis) => rows.map((row) => row[axis]));
  const isWhole = (column: number[]) => column.every(Number.isInteger);
  const isCounter = isWhole(columns[0]) && columns[0].every((value, row) => row === 0 || value > columns[0][row - 1]);
  const areLabels = columns.every(isWhole) && columns.some((column) => new Set(column).size < LEAST_DISTINCT);
  return rows.length >= MIN_POINTS && width <= MAX_BARE_WIDTH && !isCounter && !areLabels;
}

/** Whether the first cells count the rows, one by one. */
function areNumbered(rows: number[][]): boolean {
  return rows.length > 1 && rows.every(([first], row) => Number.isInteger(first) && first === rows[0][0] + row);
}

/** The first three columns, or those after the points' numbers, and any three later ones that are a unit vector. */
function barePlaces(rows: number[][], width: number): number[] {
  const isMeasured = (column: number) => rows.some((row) => row[column] % 1);
  // A grid's x may count its rows too, but its y is then whole.
  const x = Number(areNumbered(rows) && [1, 2, 3].every(isMeasured));
  const isUnit = (first: number) =>
    rows.filter((row) => Math.abs(Math.hypot(...row.slice(first, first + 3)) - 1) < UNIT_SLACK).length >
    rows.length / 2;
  const normal = range(Math.min(width, MAX_BARE_WIDTH)).find((at) => at >= x + 3 && at + 3 <= width && isUnit(at));
  return (normal === undefined ? [x] : [x, normal]).flatMap((first) => [first, first + 1, first + 2]);
}

/** The columns that a header names. Undefined if the rows' extra cells may come before them, as a name's words would. */
function namedPlaces({ places, length }: Header, rows: number[][], width: number): number[] | undefined {
  if (width <= length) return places;
  // R writes no heading over the rows' numbers.
  if (width === length + 1 && areNumbered(rows)) return places.map((place) => place + 1);
  return rows[0].slice(0, Math.min(...places)).some(Number.isNaN) ? undefined : places;
}

function layoutWith(lines: string[], delimiter: string | undefined): TextLayout | undefined {
  let header: Header | undefined;
  let titleWidth = 0;
  // Between spaces, "1.5," is a number too.
  const dataCells = (line: string) =>
    cellsOf(line.replace(/#.*/, ''), delimiter)
      .filter((cell) => header || cell)
      .map((cell) => cell.replace(/,$/, ''));
  const isPoint = (cells: string[]) => (header?.places.slice(0, 3) ?? [0, 1, 2]).every((at) => NUMBER.test(cells[at]));
  for (const [skippedLines, line] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const cells = dataCells(line);
    const numbers = cells.filter((cell) => NUMBER.test(cell)).length;
    // A damaged first point is no title, and must be reported as any other.
    if (!isPoint(cells) && numbers < Math.max(2, cells.length / 2)) {
      const names = columnNames(line, delimiter);
      const places = placesOf(names);
      if (places) header = { places, length: names.length };
      titleWidth = cells.length || titleWidth;
      continue;
    }
    const sample = lines.slice(skippedLines, skippedLines + SAMPLED_ROWS).map(dataCells);
    const rows = sample.filter(isPoint).map((row) => row.map((cell) => Number(cell.replace(',', '.'))));
    if (rows.length === 0) return undefined;
    const width = quantile(
      rows.map(({ length }) => length),
      0.5,
    );
    // Tabs are blanks like any other, unless each of a header's cells stands over a column.
    if (delimiter === '\t' && !(header && width >= header.length)) return undefined;
    const places = header ? namedPlaces(header, rows, width) : barePlaces(rows, width);
    const hasWords = sample.filter((row) => !row.every((cell) => NUMBER.test(cell))).length > rows.length / 2;
    const isPlain = header !== undefined || (titleWidth !== width && areCoordinates(rows, width));
    const keepsEmptyCells = header !== undefined && delimiter !== undefined;
    return places && { delimiter, keepsEmptyCells, skippedLines, width, hasWords, places, isPlain };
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
