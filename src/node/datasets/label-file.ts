// Reads one label file, of whatever kind, into rows.
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import type { SplitName } from '../../evaluate/splits.js';
import { fileError } from '../file-error.js';
import { textDecoderFor } from '../inputs/text.js';
import { type NamesMesh, SAMPLED_ROWS } from './columns.js';
import { delimitedTable } from './delimited.js';
import { splitNamed } from './folders.js';
import type { LabelRow, LabelRows } from './listing.js';
import { isPrinceton, princetonRows } from './princeton.js';
import { namesIn, tableRows } from './table.js';
import { workbookTables } from './workbook.js';

const MAX_BYTES = 1 << 28;

export interface LabelFile extends LabelRows {
  path: string;
  /** A list of bare paths gives splits, and no labels. */
  isList?: boolean;
}

/** `train.cla`, `coarse1Test.cla` and `shrec_val.csv` are each one split. */
export function splitInName(path: string): SplitName | undefined {
  const splits = new Set(
    basename(path)
      .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
      .flatMap((word) => splitNamed(word) ?? []),
  );
  return splits.size === 1 ? [...splits][0] : undefined;
}

async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_BYTES)
    throw new MeshkindError('TOO_LARGE', `${path} is past the limit of ${MAX_BYTES >> 20} MB for labels; split it`);
  const bytes = await readFile(path);
  try {
    return textDecoderFor(bytes, { fatal: true }).decode(bytes);
  } catch {
    throw new MeshkindError('BAD_DATASET', `${path} is not UTF-8 text; save it as "CSV UTF-8" or .xlsx`);
  }
}

/** Undefined unless the file is named for a split, and its lines are paths. */
function listRows(path: string, text: string, namesMesh: NamesMesh): LabelRow[] | undefined {
  const split = splitInName(path);
  if (!split) return undefined;
  const lines = text.split(/\r\n?|\n/);
  const isFilled = (line: string) => line.trim() !== '';
  const sample = lines.filter(isFilled).slice(0, SAMPLED_ROWS);
  const isTableRow = (line: string) =>
    !namesMesh(line) && line.split(/[,;\t|]/).some((cell) => cell && namesMesh(cell));
  const isList = sample.length === 0 ? /\.txt$/i.test(path) : sample.some(namesMesh) && !sample.some(isTableRow);
  if (!isList) return undefined;
  const isRemark = (line: string) =>
    (line.startsWith('#') || (line === sample[0] && /^\w+$/.test(line) && !/\d/.test(line))) && !namesMesh(line);
  return lines.flatMap((line, index) =>
    isFilled(line) && !isRemark(line)
      ? { names: namesIn(line), label: '', split, where: `row ${index + 1} of ${path}` }
      : [],
  );
}

function noColumns(path: string): never {
  throw new MeshkindError(
    'BAD_DATASET',
    `${path} has no columns of paths and labels; add a header row with "path" and "label", or name a list of paths train.txt or test.txt`,
  );
}

/** Every sheet that is a table of labels counts, and several may be named for their splits. */
async function workbookRows(path: string, namesMesh: NamesMesh): Promise<LabelRows> {
  const tables = await workbookTables(path);
  const isAboutMeshes = ({ cells }: (typeof tables)[0]) =>
    tables.length === 1 || cells.slice(0, SAMPLED_ROWS).some((row) => row.some((cell) => cell && namesMesh(cell)));
  const sheets = tables.filter(isAboutMeshes).flatMap((table) => {
    const found = tableRows(table, namesMesh);
    return found ? { ...found, split: splitInName(table.sheet) } : [];
  });
  if (sheets.length === 0) noColumns(path);
  return {
    rows: sheets.flatMap(({ rows, split }) =>
      sheets.length > 1 ? rows.map((row) => ({ ...row, split: row.split ?? split })) : rows,
    ),
    notes: sheets.flatMap(({ notes }) => notes),
  };
}

async function rowsOf(path: string, namesMesh: NamesMesh): Promise<Omit<LabelFile, 'path'>> {
  await stat(path);
  if (/\.xls[xm]$/i.test(path)) return workbookRows(path, namesMesh);
  if (/\.(xlsb?|ods|numbers)$/i.test(path))
    throw new MeshkindError('BAD_DATASET', `${path} is a kind of workbook that is not read; save it as .xlsx`);
  const text = await readText(path);
  if (isPrinceton(text)) return { rows: princetonRows(path, text), notes: [] };
  const listed = listRows(path, text, namesMesh);
  if (listed) return { rows: listed, notes: [], isList: true };
  return tableRows(await delimitedTable(path, text, namesMesh), namesMesh) ?? noColumns(path);
}

export async function readLabelFile(path: string, namesMesh: NamesMesh): Promise<LabelFile> {
  const rows = await rowsOf(path, (cell) => namesIn(cell).some(namesMesh)).catch((error) => {
    throw fileError(error, 'read', `the labels ${path}`);
  });
  return { path, ...rows };
}
