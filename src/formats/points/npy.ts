// NumPy's .npy, where it holds N × 3 positions, or N × 6 with normals.
import { range } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { CloudBuilder, checkPointCount } from '../../mesh/cloud.js';
import { scalarOfKind } from '../scalars.js';
import { decodeText, type Format, truncated } from '../source.js';
import { addRecords, readRecords } from './records.js';

const VERSION_AT = 6;
const LENGTH_AT = 8;
const HEAD_BYTES = 256;

function isNpy(head: Uint8Array): boolean {
  return head[0] === 0x93 && decodeText(head.subarray(1, VERSION_AT)) === 'NUMPY';
}

function pointTable(head: Uint8Array) {
  const header = decodeText(head.subarray(0, HEAD_BYTES)).slice(VERSION_AT);
  const [, order, kind, size] = /'descr':\s*'([<>|=])([fiu])(\d)'/.exec(header) ?? [];
  const [, rows, columns] = /'shape':\s*\((\d+)L?,\s*([36])L?,?\s*\)/.exec(header) ?? [];
  const type = scalarOfKind(kind, Number(size));
  if (!isNpy(head) || !type || !rows) return undefined;
  const isByColumn = /'fortran_order':\s*True/.test(header);
  return { type, isLittleEndian: order !== '>', count: Number(rows), columns: Number(columns), isByColumn };
}

export const npy: Format = {
  name: 'NPY',
  extensions: [],
  shared: { extensions: ['.npy'], holds: (head) => pointTable(head) !== undefined },
  recognises: isNpy,

  async read(input) {
    await input.fill(HEAD_BYTES);
    const table = pointTable(input.bytes);
    if (!table)
      throw new MeshkindError(
        'UNKNOWN_FORMAT',
        'this is no array of points; save N × 3 or N × 6 numbers, as float32 or float64',
      );
    const { type, isLittleEndian, count, columns, isByColumn } = table;
    const view = input.dataView();
    const start =
      LENGTH_AT +
      (input.bytes[VERSION_AT] === 1 ? 2 + view.getUint16(LENGTH_AT, true) : 4 + view.getUint32(LENGTH_AT, true));
    if (start + count * columns * type.bytes > input.remaining || !(await input.fill(start)))
      throw truncated(`too soon for its ${count} points`);
    checkPointCount(count);
    input.consume(start);
    const fields = range(columns).map((column) => ({ offset: column * type.bytes * (isByColumn ? count : 1), type }));
    if (!isByColumn)
      return { mesh: await readRecords(input, count, { stride: columns * type.bytes, isLittleEndian, fields }) };
    const { buffer, byteOffset, length } = await input.rest();
    const builder = new CloudBuilder(columns > 3);
    addRecords(builder, new DataView(buffer, byteOffset, length), count, {
      stride: type.bytes,
      isLittleEndian,
      fields,
    });
    return { mesh: builder.finish() };
  },
};
