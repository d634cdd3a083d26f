import { printable } from '../base/text.js';

export * from '../base/text.js';

export function ratio(value: number): string {
  return `${Number(value.toPrecision(3))}×`;
}

/** Lines of aligned columns. `alignment` has an `l` or an `r` for each column; the rest align right. */
export function table(rows: string[][], alignment = 'l'): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const pad = (cell: string, column: number) =>
    alignment[column] === 'l' ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
