// The ASPRS's LAS, versions 1.0 to 1.4, and its compressed form LAZ.
import { decoders } from '#decoders';
import { MeshkindError } from '../../base/errors.js';
import { type Cloud, CloudBuilder, checkPointCount } from '../../mesh/cloud.js';
import { decodeText, type Format, malformed, truncated } from '../source.js';
import { addRecords, type RecordLayout, readRecords } from './records.js';

/** Byte offsets in the header. */
const AT = {
  minorVersion: 25,
  start: 96,
  format: 104,
  stride: 105,
  count: 107,
  scales: 131,
  offsets: 155,
  longCount: 247,
};
const HEADER_BYTES = { usual: 227, long: 255 };
const COMPRESSED = 0x80;
const LEAST_STRIDE = 20;
/** Points are unpacked this many at a time. */
const BATCH = 256;
/** Even points in a row take more bits than this each, so a header that claims more is damaged. */
const POINTS_A_BYTE = 100;

function layoutOf(header: DataView): RecordLayout {
  const fields = [0, 1, 2].map((axis) => {
    const [scale, offset] = [AT.scales, AT.offsets].map((at) => header.getFloat64(at + 8 * axis, true));
    const read = (view: DataView, at: number) => view.getInt32(at, true) * scale + offset;
    return { offset: 4 * axis, type: { bytes: 4, read } };
  });
  return { stride: header.getUint16(AT.stride, true), isLittleEndian: true, fields };
}

let decoder: ReturnType<typeof decoders.laz> | undefined;

async function unpack(bytes: Uint8Array, count: number, layout: RecordLayout): Promise<Cloud> {
  checkPointCount(count);
  const loading = decoder ?? decoders.laz({ print() {}, printErr() {} });
  // A decoder that failed may be in any state, so it is kept only once it has finished.
  decoder = undefined;
  const laz = await loading;
  const builder = new CloudBuilder();
  try {
    const file = laz._malloc(bytes.length);
    laz.HEAPU8.set(bytes, file);
    const reader = new laz.LASZip();
    reader.open(file, bytes.length);
    const stride = Math.max(layout.stride, reader.getPointLength());
    const rows = laz._malloc(BATCH * stride);
    for (let done = 0; done < count; done += BATCH) {
      const size = Math.min(BATCH, count - done);
      for (let row = 0; row < size; row++) reader.getPoint(rows + row * stride);
      addRecords(builder, new DataView(laz.HEAPU8.buffer, rows), size, { ...layout, stride });
    }
    reader.delete();
    laz._free(rows);
    laz._free(file);
  } catch (error) {
    malformed('LAZ')(error);
  }
  decoder = loading;
  return builder.finish();
}

export const las: Format = {
  name: 'LAS',
  extensions: ['.las', '.laz'],
  recognises: (head) => decodeText(head.subarray(0, 4)) === 'LASF',

  async read(input) {
    await input.fill(HEADER_BYTES.long);
    if (!las.recognises(input.bytes, input.remaining))
      throw new MeshkindError('MALFORMED', 'a LAS file starts with "LASF", and this does not; export it again');
    const isLong = input.bytes[AT.minorVersion] >= 4;
    const headerBytes = isLong ? HEADER_BYTES.long : HEADER_BYTES.usual;
    if (input.bytes.length < headerBytes) throw truncated('in its header');
    const header = input.dataView();
    const count = (isLong && Number(header.getBigUint64(AT.longCount, true))) || header.getUint32(AT.count, true);
    const [start, layout] = [header.getUint32(AT.start, true), layoutOf(header)];
    if (layout.stride < LEAST_STRIDE || start < headerBytes)
      throw new MeshkindError('MALFORMED', 'the LAS header is damaged; download or export the file again');
    const isCompressed = input.bytes[AT.format] >= COMPRESSED;
    if (start > input.remaining || count > POINTS_A_BYTE * input.remaining || !(await input.fill(start)))
      throw truncated(`too soon for its ${count} points`);
    if (isCompressed) return { mesh: await unpack(await input.rest(), count, layout) };
    input.consume(start);
    return { mesh: await readRecords(input, count, layout) };
  },
};
