export type Cell = string | number | boolean | null;

/** What a spreadsheet shows for a formula that failed, in any of its languages: #N/A, #REF!, #NV, #¿NOMBRE?, Err:502. */
const ERROR_VALUE = String.raw`(?:#(?:N/[ABD]|NV|Н/Д|[\p{Lu}¡¿][\p{Lu}/0_]+[!?])|Err:\d{3})$`;
const SPREADSHEET_ERROR = new RegExp(`^${ERROR_VALUE}`, 'u');
/** Text that a spreadsheet would not take as text. Apostrophes before it are escaped too, so that it can be undone. */
const NEEDS_ESCAPE = new RegExp(String.raw`^'*(?:[=+\-@\t\r]|${ERROR_VALUE})`, 'u');

export function isSpreadsheetError(cell: string): boolean {
  return SPREADSHEET_ERROR.test(cell);
}

/** Takes off the apostrophe that `toCsv` adds. */
export function unescapedCell(cell: string): string {
  return cell.startsWith("'") && NEEDS_ESCAPE.test(cell) ? cell.slice(1) : cell;
}

/** Rows as CSV lines. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export async function toCsv(rows: Cell[][]): Promise<string> {
  const { default: papa } = await import('papaparse');
  return `${papa.unparse(rows, { escapeFormulae: NEEDS_ESCAPE, newline: '\n' })}\n`;
}
