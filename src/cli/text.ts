/** File names may hold control characters, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function percent(rate: number | null, digits = 1): string {
  return rate === null ? '-' : `${(100 * rate).toFixed(digits)}%`;
}

export function ratio(value: number): string {
  return `${Number(value.toPrecision(3))}×`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function listed(names: string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

/** Lines of aligned columns. `alignment` has an `l` or an `r` for each column; the rest align right. */
export function table(rows: string[][], alignment = 'l'): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const pad = (cell: string, column: number) =>
    alignment[column] === 'l' ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
