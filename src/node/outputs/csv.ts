export type Cell = string | number | boolean | null;

/** Rows as CSV lines. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export async function toCsv(rows: Cell[][]): Promise<string> {
  const { default: papa } = await import('papaparse');
  // The library's own pattern misses text that holds a line break.
  return `${papa.unparse(rows, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' })}\n`;
}
