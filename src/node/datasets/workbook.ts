// Excel's .xlsx files.
import { sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { archiveAt } from '../inputs/archives.js';
import { type Merge, mergesOfShownSheets } from './sheet-layout.js';
import { DATE_CELL, type LabelTable } from './table.js';

/** The reader holds all of a workbook's XML in memory. This is about half a million rows. */
const MAX_UNPACKED_BYTES = 1 << 27;

function textOf(cell: unknown): string {
  return cell instanceof Date ? DATE_CELL : String(cell ?? '');
}

/** A label that is merged beside several rows is stored in the first alone, and is meant for them all. */
function filledDown(cells: string[][], merges: Merge[]): string[][] {
  for (const { column, row, lastRow } of merges)
    for (const below of cells.slice(row + 1, lastRow + 1))
      if (column < below.length) below[column] = cells[row][column];
  return cells;
}

export async function workbookTables(path: string): Promise<(LabelTable & { sheet: string })[]> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const unreadable = (): never => {
    throw new MeshkindError(
      'BAD_DATASET',
      `${path} is damaged, locked by a password or no Excel workbook; save it again as .xlsx or "CSV UTF-8"`,
    );
  };
  const entries = await archiveAt(path).catch(unreadable);
  if (sum([...entries.values()].map(({ size }) => size)) > MAX_UNPACKED_BYTES)
    throw new MeshkindError(
      'TOO_LARGE',
      `${path} unpacks past the limit of ${MAX_UNPACKED_BYTES >> 20} MB for a workbook; save it as "CSV UTF-8"`,
    );
  const sheets = await readWorkbook(path, { trim: false }).catch(unreadable);
  const merges = await mergesOfShownSheets(entries).catch(unreadable);
  // A sheet that is only a chart has no data, whatever the library's types say.
  const shown = sheets.filter(({ sheet, data }) => data && merges.has(sheet));
  return shown.map(({ sheet, data }) => ({
    sheet,
    name: shown.length > 1 ? `${path} (sheet ${sheet})` : path,
    cells: filledDown(
      data.map((row) => row.map(textOf)),
      merges.get(sheet) ?? [],
    ),
  }));
}
