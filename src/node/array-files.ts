// Descriptors as files for NumPy, pandas and spreadsheets.
import { extname } from 'node:path';
import { range, roundUp } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import type { Description } from '../descriptors/descriptors.js';
import { toCsv } from './csv.js';

export interface DescriptionTable {
  rows: (Description & { path: string })[];
  /** The shape of one row's values. */
  shape: number[];
  /** The names of a row's first values, where they are of another kind than the rest. */
  leadingColumns: string[];
}

const NPY_MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const NPY_ALIGNMENT = 64;
const EXTENT_COLUMNS = ['extent1', 'extent2', 'extent3'];

function npy(type: string, shape: number[], parts: ArrayBufferView[]): Uint8Array {
  const text = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const prefix = NPY_MAGIC.length + 2;
  const header = `${text.padEnd(roundUp(prefix + text.length + 1, NPY_ALIGNMENT) - prefix - 1)}\n`;
  const views = [Uint16Array.of(header.length), Buffer.from(header), ...parts];
  return Buffer.concat([
    NPY_MAGIC,
    ...views.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)),
  ]);
}

function isBytes({ rows }: DescriptionTable): boolean {
  return rows[0].values instanceof Int8Array;
}

function valuesNpy(table: DescriptionTable): Uint8Array {
  return npy(
    isBytes(table) ? '|i1' : '<f4',
    [table.rows.length, ...table.shape],
    table.rows.map(({ values }) => values),
  );
}

function textsNpy(texts: string[]): Uint8Array {
  const letters = texts.map((text) => [...text]);
  const width = letters.reduce((widest, { length }) => Math.max(widest, length), 1);
  return npy(
    `<U${width}`,
    [texts.length],
    letters.map((text) => Uint32Array.from(range(width), (at) => text[at]?.codePointAt(0) ?? 0)),
  );
}

async function npz(table: DescriptionTable): Promise<Uint8Array> {
  const { zipSync } = await import('fflate');
  const { rows } = table;
  const arrays = {
    'values.npy': valuesNpy(table),
    'paths.npy': textsNpy(rows.map(({ path }) => path)),
    'extents.npy': npy(
      '<f8',
      [rows.length, 3],
      rows.map(({ extents }) => Float64Array.from(extents)),
    ),
  };
  // A fixed date keeps the same inputs giving the same bytes.
  return zipSync(arrays, { level: 0, mtime: new Date(2000, 0) });
}

async function csv({ rows, leadingColumns }: DescriptionTable): Promise<Uint8Array> {
  const numbered = range(rows[0].values.length - leadingColumns.length).map((index) => `v${index}`);
  const lines = [Buffer.from(await toCsv([['path', ...EXTENT_COLUMNS, ...leadingColumns, ...numbered]]))];
  for (const { path, extents, values } of rows)
    lines.push(Buffer.from(`${(await toCsv([[path, ...extents]])).trimEnd()},${values.join()}\n`));
  return Buffer.concat(lines);
}

async function parquet(table: DescriptionTable): Promise<Uint8Array> {
  const { parquetWriteBuffer } = await import('hyparquet-writer');
  const { rows } = table;
  const columnData = [
    { name: 'path', data: rows.map(({ path }) => path) },
    ...EXTENT_COLUMNS.map((name, axis) => ({ name, data: rows.map(({ extents }) => extents[axis]) })),
    { name: 'values', data: rows.map(({ values }) => Array.from(values)) },
  ];
  const required = { repetition_type: 'REQUIRED' } as const;
  const buffer = parquetWriteBuffer({
    columnData,
    schema: [
      { name: 'root', num_children: columnData.length },
      { name: 'path', type: 'BYTE_ARRAY', converted_type: 'UTF8', ...required },
      ...EXTENT_COLUMNS.map((name) => ({ name, type: 'DOUBLE' as const, ...required })),
      { name: 'values', converted_type: 'LIST', num_children: 1, ...required },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      {
        name: 'element',
        ...(isBytes(table) ? { type: 'INT32', converted_type: 'INT_8' } : { type: 'FLOAT' }),
        ...required,
      },
    ],
  });
  return new Uint8Array(buffer);
}

type Encoder = (table: DescriptionTable) => Uint8Array | Promise<Uint8Array>;

const ENCODERS: Record<string, Encoder> = { '.npy': valuesNpy, '.npz': npz, '.csv': csv, '.parquet': parquet };

/** The encoder that a file's extension asks for. It needs at least one row. */
export function encoderFor(path: string): Encoder {
  const encoder = ENCODERS[extname(path).toLowerCase()];
  if (!encoder) throw new MeshkindError('BAD_OPTION', `${path} must end in one of ${Object.keys(ENCODERS).join(', ')}`);
  return encoder;
}
