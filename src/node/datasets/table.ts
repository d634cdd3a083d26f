// The rows of a table of paths and labels.
import { MeshkindError } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import { isSpreadsheetError, unescapedCell } from '../outputs/csv.js';
import { type Cells, type Columns, findColumns, type NamesMesh } from './columns.js';
import { splitNamed } from './folders.js';
import type { LabelRow, LabelRows } from './listing.js';
import { synsetId } from './shapenet.js';

/** Stands for a workbook's cell that holds a date, whose typed text is lost. No real cell holds a NUL. */
export const DATE_CELL = '\0date';

export interface LabelTable {
  /** For messages. */
  name: string;
  cells: Cells;
  /** Only text has one. */
  delimiter?: string;
}

/** After `, ` a CSV parser leaves a cell's quotation marks on. Any others belong to the text. */
export function trimmedCells(cells: Cells): Cells {
  return cells.map((row) => row.map((cell) => cell.replace(/^\s+"(.*)"\s*$/s, '$1').trim()));
}

/** A name is tried as it stands, since a file's may start with a space. Windows' "Copy as path" adds the marks. */
export function namesIn(cell: string): string[] {
  return [...new Set([cell, cell.trim().replace(/^"(.*)"$/s, '$1')].map(unescapedCell))];
}

function rowOf(cells: string[], listed: string, where: string, columns: Columns): LabelRow {
  const { label, group = -1, split, id = -1, synset } = columns;
  const cell = cells[label] || cells[group] || '';
  const text = isSpreadsheetError(cell) ? '' : unescapedCell(cell);
  if (text === DATE_CELL || listed === DATE_CELL)
    throw new MeshkindError(
      'BAD_DATASET',
      `${where} holds a date, which the spreadsheet may have made of "1-2" or "1/4"; format the column as text and type it again`,
    );
  const inSplit = splitNamed(cells[split]);
  if (text && cells[split] && !inSplit)
    throw new MeshkindError('BAD_DATASET', `${where} has the split "${cells[split]}"; write train, val or test`);
  const shapeNet =
    synset === undefined
      ? []
      : [`${synsetId(cells[synset] ?? '')}/${listed.trim()}`, `model_${cells[id]?.padStart(6, '0')}`];
  return {
    names: [...shapeNet, ...namesIn(listed)],
    label: synset === label ? synsetId(text) : text,
    split: inSplit,
    where,
  };
}

/** Undefined if the table has no columns of paths and labels. */
export function tableRows({ name, cells: raw, delimiter }: LabelTable, namesMesh: NamesMesh): LabelRows | undefined {
  const table = trimmedCells(raw);
  const columns = findColumns(name, table, namesMesh);
  if (!columns) return undefined;
  const { start, path, label } = columns;
  const width = Math.max(table[start - 1]?.length ?? 0, columns.hasHeader ? 0 : table[start].length);
  const failed: string[] = [];
  const rows = table.flatMap((cells, index) => {
    const isRepeatedHeader = start > 0 && cells[path] === table[start - 1][path];
    if (index < start || !cells.some(Boolean) || isRepeatedHeader) return [];
    const where = `row ${index + 1} of ${name}`;
    if (cells.slice(width).some(Boolean))
      throw new MeshkindError(
        'BAD_DATASET',
        `${where} has more cells than the rows above; put quotation marks round a cell that holds "${delimiter}"`,
      );
    if (isSpreadsheetError(cells[label] ?? '')) failed.push(`${cells[label]} in ${where}`);
    return [rowOf(cells, raw[index][path] ?? '', where, columns)];
  });
  const failure =
    failed.length > 0 &&
    `A spreadsheet's error is no class, which leaves ${counted(failed.length, 'row')} without a label, such as ${failed[0]}.`;
  return { rows, notes: [columns.note, failure].filter((note) => typeof note === 'string') };
}
