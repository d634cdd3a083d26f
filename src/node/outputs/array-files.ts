// Descriptors as files for NumPy, pandas and spreadsheets.

import { extname } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { product, range, roundUp, spans } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import type { StoredDescription } from '../../descriptors/descriptors.js';
import { readValues } from '../../descriptors/descriptors.js';
import { toCsv } from './csv.js';

export interface DescriptionTable {
  rows: (StoredDescription & { path: string; label?: string | null })[];
  /** The shape of one row's values. */
  shape: number[];
  /** The names of a row's first values, where they are of another kind than the rest. */
  leadingColumns: string[];
  /** Whether to write a column of labels. */
  hasLabels?: boolean;
}

const NPY_MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const NPY_ALIGNMENT = 64;
const PAGE_VALUES = 1 << 22;
const EXTENT_COLUMNS = ['extent1', 'extent2', 'extent3'];

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** The rows, a few megabytes at a time. */
function pagesOf({ rows, shape }: DescriptionTable): DescriptionTable['rows'][] {
  return spans(rows.length, Math.ceil(PAGE_VALUES / product(shape))).map((span) => rows.slice(...span));
}

function* npy(
  type: string,
  shape: number[],
  table: DescriptionTable,
  viewOf: (row: DescriptionTable['rows'][0]) => ArrayBufferView,
): Generator<Uint8Array> {
  const joined = (views: ArrayBufferView[]) =>
    Buffer.concat(views.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
  const text = `{'descr': '${type}', 'fortran_order': False, 'shape': (${[table.rows.length, ...shape].join(', ')},), }`;
  const prefix = NPY_MAGIC.length + 2;
  const header = `${text.padEnd(roundUp(prefix + text.length + 1, NPY_ALIGNMENT) - prefix - 1)}\n`;
  yield joined([NPY_MAGIC, Uint16Array.of(header.length), Buffer.from(header)]);
  for (const page of pagesOf(table)) yield joined(page.map(viewOf));
}

function isBytes({ rows }: DescriptionTable): boolean {
  return readValues(rows[0]) instanceof Int8Array;
}

function valuesNpy(table: DescriptionTable): Chunks {
  return npy(isBytes(table) ? '|i1' : '<f4', table.shape, table, readValues);
}

function textNpy(table: DescriptionTable, textOf: (row: DescriptionTable['rows'][0]) => string): Chunks {
  const width = table.rows.reduce((widest, row) => Math.max(widest, [...textOf(row)].length), 1);
  return npy(`<U${width}`, [], table, (row) =>
    Uint32Array.from(
      [...textOf(row), ...'\0'.repeat(width)].slice(0, width),
      (letter) => letter.codePointAt(0) as number,
    ),
  );
}

async function* npz(table: DescriptionTable): Chunks {
  const { ZipWriter } = await import('@zip.js/zip.js/lib/zip-core-native.js');
  const arrays = {
    'values.npy': valuesNpy(table),
    'paths.npy': textNpy(table, ({ path }) => path),
    ...(table.hasLabels && { 'labels.npy': textNpy(table, ({ label }) => label ?? '') }),
    'extents.npy': npy('<f8', [3], table, ({ extents }) => Float64Array.from(extents)),
  };
  const pipe = new PassThrough();
  // A fixed date keeps the same inputs giving the same bytes.
  const zip = new ZipWriter(Writable.toWeb(pipe), { level: 0, lastModDate: new Date(2000, 0), useWebWorkers: false });
  const fill = async () => {
    for (const [name, chunks] of Object.entries(arrays))
      await zip.add(name, Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream);
    await zip.close();
  };
  fill().catch((error) => pipe.destroy(error));
  yield* pipe;
}

async function* csv(table: DescriptionTable): Chunks {
  const { shape, leadingColumns, hasLabels } = table;
  const numbered = range(product(shape) - leadingColumns.length).map((index) => `v${index}`);
  yield Buffer.from(
    await toCsv([['path', ...(hasLabels ? ['label'] : []), ...EXTENT_COLUMNS, ...leadingColumns, ...numbered]]),
  );
  for (const page of pagesOf(table)) {
    let text = '';
    for (const { path, label = null, extents, values } of page)
      text += `${(await toCsv([[path, ...(hasLabels ? [label] : []), ...extents]])).trimEnd()},${readValues({ values }).join()}\n`;
    yield Buffer.from(text);
  }
}

async function* parquet(table: DescriptionTable): Chunks {
  const { ByteWriter, ParquetWriter } = await import('hyparquet-writer');
  const required = { repetition_type: 'REQUIRED' } as const;
  const labelColumns = table.hasLabels ? ['label'] : [];
  const writer = new ByteWriter();
  const file = new ParquetWriter({
    writer,
    schema: [
      { name: 'root', num_children: EXTENT_COLUMNS.length + labelColumns.length + 2 },
      { name: 'path', type: 'BYTE_ARRAY', converted_type: 'UTF8', ...required },
      ...labelColumns.map(
        (name) => ({ name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' }) as const,
      ),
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
  // The writer counts its place in the file apart from its place in the buffer, so the buffer can be emptied.
  const written = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  for (const rows of pagesOf(table)) {
    const columnData = [
      { name: 'path', data: rows.map(({ path }) => path) },
      ...labelColumns.map((name) => ({ name, data: rows.map(({ label }) => label ?? null) })),
      ...EXTENT_COLUMNS.map((name, axis) => ({ name, data: rows.map(({ extents }) => extents[axis]) })),
      { name: 'values', data: rows.map((row) => Array.from(readValues(row))) },
    ];
    await file.write({ columnData, rowGroupSize: rows.length });
    yield written();
  }
  await file.finish();
  yield written();
}

type Encoder = (table: DescriptionTable) => Chunks;

const ENCODERS: Record<string, Encoder> = { '.npy': valuesNpy, '.npz': npz, '.csv': csv, '.parquet': parquet };

/** The encoder that a file's extension asks for. It needs at least one row. */
export function encoderFor(path: string): Encoder {
  const encoder = ENCODERS[extname(path).toLowerCase()];
  if (!encoder) throw new MeshkindError('BAD_OPTION', `${path} must end in one of ${Object.keys(ENCODERS).join(', ')}`);
  return encoder;
}
