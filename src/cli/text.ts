import { createRequire } from 'node:module';
import { sep } from 'node:path';
import { printable } from '../base/text.js';

export * from '../base/text.js';

export function ratio(value: number): string {
  return `${Number(value.toPrecision(3))}×`;
}

/** A path without the current folder, if it lies in that. */
export function shortPath(path: string): string {
  const here = process.cwd() + sep;
  return path.startsWith(here) ? path.slice(here.length) : path;
}

/** Each of these takes one column. */
const NARROW = /^[ -~\xa0-\xac\xae-\xff]*$/;
const require = createRequire(import.meta.url);

/** The columns that text takes on a terminal. The library is slow to load, and most runs need none of it. */
export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : (require('string-width') as typeof import('string-width')).default(text);
}

/** Text made printable, and filled with spaces to `width` columns. */
export function padded(text: string, width: number, alignment = 'l'): string {
  const shown = printable(text);
  const spaces = ' '.repeat(Math.max(0, width - widthOf(shown)));
  return alignment === 'l' ? shown + spaces : spaces + shown;
}

/** Lines of aligned columns. `alignment` has an `l` or an `r` for each column; the rest align right. */
export function table(rows: string[][], alignment = 'l'): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number) => padded(cell, widths[column], alignment[column] ?? 'r');
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
