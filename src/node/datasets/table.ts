// A table of paths and labels, as a spreadsheet saves it.
import { argMax } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { hasMeshExtension } from '../../formats/read.js';
import { splitPartName } from '../inputs/items.js';
import { splitNamed } from './folders.js';
import type { LabelRow } from './listing.js';
import { synsetId } from './shapenet.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** Header names without case, spaces or punctuation, the likeliest first. */
const HEADERS = {
  path: ['path', 'filepath', 'file', 'filename', 'meshpath', 'mesh', 'modelid', 'model', 'part', 'name', 'id'],
  label: ['label', 'class', 'classname', 'category', 'synsetid', 'kind', 'type', 'tag'],
  split: ['split', 'set', 'subset', 'partition'],
};
/** A title or a header lies within this many rows of the top, and these rows show the delimiter and the columns. */
const SAMPLED_ROWS = 50;

type Table = string[][];

interface Columns {
  path: number;
  label: number;
  split: number;
  /** The first row of data. */
  start: number;
  hasHeader?: boolean;
  /** SHREC'16's columns. */
  id?: number;
  synset?: number;
}

function plain(cell: string): string {
  return cell.toLowerCase().replace(/[^a-z0-9]/g, '');
}

function columnNamed(row: string[], names: string[]): number {
  const cells = row.map(plain);
  return (
    names
      .map((name) => cells.findIndex((cell) => cell === name || cell === `${name}s`))
      .find((column) => column >= 0) ?? -1
  );
}

function columnsByHeader(table: Table): Columns | undefined {
  for (const [index, row] of table.entries()) {
    const [path, label, split] = [HEADERS.path, HEADERS.label, HEADERS.split].map((names) => columnNamed(row, names));
    if (path < 0 || label < 0) continue;
    const [id, synset] = ['id', 'synsetid'].map((name) => row.map(plain).indexOf(name));
    return { path, label, split, start: index + 1, hasHeader: true, ...(synset >= 0 && { id, synset }) };
  }
  return undefined;
}

/** With no header that we know, the paths are the column that names meshes, and the labels the only other one. */
function columnsByContent(name: string, table: Table, namesMesh: (cell: string) => boolean): Columns | undefined {
  const isPath = (cell = '') => cell !== '' && (namesMesh(cell) || hasMeshExtension(splitPartName(cell).file));
  const start = table.findIndex((row) => row.filter(Boolean).length > 1 && row.some(isPath));
  if (start < 0) return undefined;
  const rows = table.slice(start).filter((row) => row.some(Boolean));
  const columns = [...table[start].keys()].filter((column) => rows.some((row) => row[column]));
  const path = columns[argMax(columns.map((column) => rows.filter((row) => isPath(row[column])).length))];
  const others = columns.filter((column) => column !== path);
  const split = others.findLast((column) => rows.every((row) => !row[column] || splitNamed(row[column]))) ?? -1;
  const [label, ...rest] = others.filter((column) => column !== split);
  if (rest.length > 0)
    throw new MeshkindError(
      'BAD_DATASET',
      `${name} has several columns that could be the labels; add a header row with "path" and "label"`,
    );
  return label === undefined ? undefined : { path, label, split, start };
}

function rowOf(
  name: string,
  cells: string[],
  line: number,
  { path, label, split, id = -1, synset }: Columns,
): LabelRow {
  const part = cells[split] ? splitNamed(cells[split]) : undefined;
  if (cells[split] && !part)
    throw new MeshkindError(
      'BAD_DATASET',
      `row ${line} of ${name} has the split "${cells[split]}"; write train, val or test`,
    );
  const listed = cells[path] ?? '';
  const shapeNet =
    synset === undefined ? [] : [`${synsetId(cells[synset] ?? '')}/${listed}`, `model_${cells[id]?.padStart(6, '0')}`];
  return {
    names: [...shapeNet, listed],
    label: synset === label ? synsetId(cells[label] ?? '') : (cells[label] ?? ''),
    split: part,
    line,
  };
}

export async function tableRows(name: string, text: string, namesMesh: (cell: string) => boolean): Promise<LabelRow[]> {
  const { default: papa } = await import('papaparse');
  const lines = text.replace(/\r\n?/g, '\n');
  const parse = (delimiter: string, preview = 0) => papa.parse<string[]>(lines, { delimiter, newline: '\n', preview });
  const tidied = (table: Table) =>
    table.map((row) => row.map((cell) => cell.trim().replace(/^"(.*)"$|^'([=+\-@].*)/s, '$1$2')));
  // A title row misleads the library's own guess, so each delimiter is tried.
  const samples = DELIMITERS.map((delimiter) => ({ delimiter, table: tidied(parse(delimiter, SAMPLED_ROWS).data) }));
  const filled = samples.map(
    ({ table }) =>
      table.filter((row) => row.filter(Boolean).length > 1 && row.some((cell) => cell && namesMesh(cell))).length,
  );
  const { delimiter, table } = samples.find((sample) => columnsByHeader(sample.table)) ?? samples[argMax(filled)];
  const columns = columnsByHeader(table) ?? columnsByContent(name, table, namesMesh);
  if (!columns)
    throw new MeshkindError(
      'BAD_DATASET',
      `${name} has no columns of paths and labels; add a header row with "path" and "label"`,
    );

  const { data, errors } = parse(delimiter);
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
  if (unclosed)
    throw new MeshkindError(
      'BAD_DATASET',
      `row ${(unclosed.row ?? 0) + 1} of ${name} opens a quotation mark and never closes it; mend that row`,
    );
  const rows = tidied(data);
  const width = Math.max(rows[columns.start - 1]?.length ?? 0, columns.hasHeader ? 0 : rows[columns.start].length);
  return rows.flatMap((cells, index) => {
    const isRepeatedHeader = columns.start > 0 && cells[columns.path] === rows[columns.start - 1][columns.path];
    if (index < columns.start || !cells.some(Boolean) || isRepeatedHeader) return [];
    if (cells.slice(width).some(Boolean)) {
      throw new MeshkindError(
        'BAD_DATASET',
        `row ${index + 1} of ${name} has more cells than the rows above; put quotation marks round a cell that holds "${delimiter}"`,
      );
    }
    return [rowOf(name, cells, index + 1, columns)];
  });
}
