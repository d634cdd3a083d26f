// Finds which columns of a table hold the paths, the labels and the splits.
import { argMax } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { listed } from '../../base/text.js';
import { hasMeshExtension } from '../../formats/read.js';
import { splitPartName } from '../inputs/items.js';
import { isSpreadsheetError } from '../outputs/csv.js';
import { splitNamed } from './folders.js';

/** Header names without case, spaces or punctuation, the likeliest first. */
const HEADERS = {
  path: ['path', 'filepath', 'file', 'filename', 'meshpath', 'mesh', 'modelid', 'model', 'part', 'name', 'id'],
  label: ['label', 'class', 'classname', 'category', 'synsetid', 'kind', 'type', 'tag'],
  split: ['split', 'set', 'subset', 'partition'],
};
/** A title or a header lies within this many rows of the top, and these rows show the delimiter and the columns. */
export const SAMPLED_ROWS = 50;

export type Cells = string[][];
export type NamesMesh = (cell: string) => boolean;

export interface Columns {
  path: number;
  label: number;
  split: number;
  /** The first row of data. */
  start: number;
  hasHeader?: boolean;
  /** SHREC'16's columns. */
  id?: number;
  synset?: number;
  /** In what `cluster --csv` prints, the class of a mesh that has no label. */
  group?: number;
  note?: string;
}

function plain(cell: string): string {
  return cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function columnsNamed(row: string[], names: string[]): number[] {
  const cells = row.map(plain);
  return names.flatMap((name) => [...cells.keys()].filter((column) => [name, `${name}s`].includes(cells[column])));
}

/** The row that names a column of paths and one of labels, or -1. */
export function headerRow(table: Cells): number {
  return table
    .slice(0, SAMPLED_ROWS)
    .findIndex((row) => [HEADERS.path, HEADERS.label].every((names) => columnsNamed(row, names).length > 0));
}

/** Whether two columns give the same classes, under whatever names. */
function groupAlike(rows: Cells, first: number, second: number): boolean {
  const distinct = (...columns: number[]) =>
    new Set(rows.map((row) => columns.map((column) => row[column] ?? '').join('\0'))).size;
  return distinct(first, second) === distinct(first) && distinct(first, second) === distinct(second);
}

/** Only the header "label" settles a choice between columns that disagree. */
function labelColumn(name: string, header: string[], rows: Cells): Pick<Columns, 'label' | 'note'> {
  const [label, ...others] = columnsNamed(header, HEADERS.label);
  const isFilled = (column: number) => rows.some((row) => row[column] && !isSpreadsheetError(row[column]));
  const rivals = others.filter(isFilled);
  const titles = (columns: number[]) => listed(columns.map((column) => `"${header[column]}"`));
  if (rows.length > 0 && !isFilled(label))
    throw new MeshkindError(
      'BAD_DATASET',
      `the column ${titles([label])} of ${name} holds no labels; fill it in${rivals.length > 0 ? `, or delete it to use ${titles(rivals)}` : ''}`,
    );
  if (rivals.length === 0) return { label };
  const isSettled = columnsNamed(header, ['label']).filter(isFilled).length === 1;
  if (!isSettled && !rivals.every((rival) => groupAlike(rows, label, rival)))
    throw new MeshkindError(
      'BAD_DATASET',
      `the columns ${titles([label, ...rivals])} of ${name} could each be the labels; call only the right one "label"`,
    );
  return { label, note: `The labels of ${name} are taken from its column ${titles([label])}, not ${titles(rivals)}.` };
}

function columnsByHeader(name: string, table: Cells, index: number, namesMesh: NamesMesh): Columns {
  const header = table[index];
  const rows = table.slice(index + 1).filter((row) => row.some(Boolean));
  const [id, synset] = ['id', 'synsetid'].map((title) => header.map(plain).indexOf(title));
  const paths = columnsNamed(header, HEADERS.path);
  // "Path" may hold only the folder, beside "File name".
  const sample = rows.slice(0, SAMPLED_ROWS);
  const naming = paths.find((column) => synset < 0 && sample.some((row) => row[column] && namesMesh(row[column])));
  const [label, group, ...marks] = ['label', 'group', 'cluster', 'typical'].map((title) => header.indexOf(title));
  const isClustering = [label, group, ...marks].every((column) => column >= 0);
  const note = `Meshes with no label in ${name} take their group's name.`;
  return {
    path: naming ?? paths[0],
    ...(isClustering ? { label, group, note } : labelColumn(name, header, rows)),
    split: columnsNamed(header, HEADERS.split)[0] ?? -1,
    start: index + 1,
    hasHeader: true,
    ...(synset >= 0 && { id, synset }),
  };
}

/** With no header that we know, the paths are the column that names meshes, and the labels the only other one. */
function columnsByContent(name: string, table: Cells, namesMesh: NamesMesh): Columns | undefined {
  const isPath = (cell = '') => cell !== '' && (namesMesh(cell) || hasMeshExtension(splitPartName(cell).file));
  const top = table.slice(0, SAMPLED_ROWS);
  const first = top.findIndex((row) => row.filter(Boolean).length > 1 && row.some(isPath));
  const start = first >= 0 ? first : top.findIndex((row) => row.length > 1 && row.some(isPath));
  if (start < 0) return undefined;
  const rows = top.slice(start).filter((row) => row.some(Boolean));
  const columns = [...table[start].keys()].filter((column) => rows.some((row) => row[column]));
  const path = columns[argMax(columns.map((column) => rows.filter((row) => isPath(row[column])).length))];
  const others = columns.filter((column) => column !== path);
  const split = others.findLast((column) => rows.every((row) => !row[column] || splitNamed(row[column]))) ?? -1;
  const labels = others.filter((column) => column !== split);
  const titled = (column: number) => `${column + 1} ("${table[start - 1]?.[column] || table[start][column]}")`;
  if (labels.length > 1)
    throw new MeshkindError(
      'BAD_DATASET',
      `${name} has several columns that could be the labels, ${listed(labels.map(titled))}; add a header row with "path" and "label"`,
    );
  if (first < 0 && !table.slice(start).some((row) => row.filter(Boolean).length > 1))
    throw new MeshkindError('BAD_DATASET', `${name} lists meshes, but its column of labels is empty; fill it in`);
  return labels.length === 0 ? undefined : { path, label: labels[0], split, start };
}

/** `table` has its cells trimmed. Undefined if it is no table of labels. */
export function findColumns(name: string, table: Cells, namesMesh: NamesMesh): Columns | undefined {
  const header = headerRow(table);
  return header >= 0 ? columnsByHeader(name, table, header, namesMesh) : columnsByContent(name, table, namesMesh);
}
