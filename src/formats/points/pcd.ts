// The Point Cloud Library's PCD: text, binary and compressed.
import { sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { type Cloud, CloudBuilder, checkPointCount } from '../../mesh/cloud.js';
import { LineReader } from '../lines.js';
import { scalarOfKind } from '../scalars.js';
import { type ByteReader, checkFileSize, decodeText, type Format, MAX_WHOLE_BYTES, truncated } from '../source.js';
import { MOST_EXPANSION, unpackLzf } from './lzf.js';
import { addLine, type Field, placesOf, readRecords } from './records.js';

const MAX_HEADER_LINES = 100;
const SIZES_BYTES = 8;

function badHeader(why: string): MeshkindError {
  return new MeshkindError('MALFORMED', `the PCD header ${why}; export the file again`);
}

async function readHeader(lines: LineReader): Promise<Map<string, string[]>> {
  const header = new Map<string, string[]>();
  for (let line = 0; !header.has('data'); line++) {
    if (line === MAX_HEADER_LINES) throw badHeader(`has no DATA in its first ${MAX_HEADER_LINES} lines`);
    const [key, ...words] = await lines.headerWords();
    header.set(key, words);
  }
  return header;
}

function wholeNumbers(header: Map<string, string[]>, key: string, length: number): number[] | undefined {
  const words = header.get(key);
  if (words && (words.length !== length || !words.every((word) => /^\d{1,15}$/.test(word))))
    throw badHeader(`should give ${length === 1 ? 'a number' : `${length} numbers`} after ${key.toUpperCase()}`);
  return words?.map(Number);
}

/** Here each field's values lie together, where a plain file has each point's. */
async function readCompressed(input: ByteReader, count: number, stride: number, fields: Field[]): Promise<Cloud> {
  if (!(await input.fill(SIZES_BYTES))) throw truncated('before its points');
  const [packedLength, length] = [0, 4].map((at) => input.dataView().getUint32(at, true));
  input.consume(SIZES_BYTES);
  if (packedLength > input.remaining) throw truncated('in its compressed points');
  checkFileSize(length, MAX_WHOLE_BYTES);
  const isSound = length === count * stride && length <= MOST_EXPANSION * packedLength;
  const bytes = isSound && unpackLzf((await input.rest()).subarray(0, packedLength), length);
  if (!bytes) throw new MeshkindError('MALFORMED', 'its compressed points are damaged; download or export it again');
  const view = new DataView(bytes.buffer);
  const builder = new CloudBuilder(fields.length > 3);
  const [x, y, z, nx, ny, nz] = fields;
  const read = (field: Field | undefined, point: number) =>
    field ? field.type.read(view, field.offset * count + point * field.type.bytes, true) : 0;
  for (let k = 0; k < count; k++)
    builder.add(read(x, k), read(y, k), read(z, k), read(nx, k), read(ny, k), read(nz, k));
  return builder.finish();
}

async function readPoints(input: ByteReader): Promise<Cloud> {
  const lines = new LineReader(input);
  const header = await readHeader(lines);
  const names = header.get('fields') ?? header.get('columns') ?? [];
  const places = placesOf(names);
  if (!places) throw badHeader('gives its points no x, y and z');
  const repeats = wholeNumbers(header, 'count', names.length) ?? names.map(() => 1);
  const [width, height = 1, points] = ['width', 'height', 'points'].map((key) => wholeNumbers(header, key, 1)?.[0]);
  const count = points ?? (width ?? NaN) * height;
  if (Number.isNaN(count)) throw badHeader('does not say how many points there are');
  if (places.some((place) => repeats[place] !== 1)) throw badHeader('gives a coordinate a COUNT other than 1');
  checkPointCount(count);
  const [encoding] = header.get('data') ?? [];

  if (encoding === 'ascii') {
    const builder = new CloudBuilder(places.length > 3);
    const columns = places.map((place) => sum(repeats.slice(0, place)));
    const leastCount = Math.max(...columns) + 1;
    await lines.exactly(count, 'points', () => addLine(builder, lines, columns, leastCount));
    return builder.finish();
  }
  const sizes = wholeNumbers(header, 'size', names.length) ?? names.map(() => 4);
  // The library leaves its padding, which it names "_", out of a compressed file.
  const isCompressed = encoding === 'binary_compressed';
  const lengths = sizes.map((size, place) => (isCompressed && names[place] === '_' ? 0 : size * repeats[place]));
  const fields = places.map((place) => {
    const type = scalarOfKind(header.get('type')?.[place] ?? 'f', sizes[place]);
    if (!type) throw badHeader(`gives ${names[place]} an unknown type`);
    return { offset: sum(lengths.slice(0, place)), type };
  });
  if (isCompressed) return readCompressed(input, count, sum(lengths), fields);
  if (encoding !== 'binary') throw badHeader('names no known kind of DATA');
  return readRecords(input, count, { stride: sum(lengths), isLittleEndian: true, fields });
}

export const pcd: Format = {
  name: 'PCD',
  extensions: ['.pcd'],
  recognises: (head) => /^(#.*[\r\n]+)*(VERSION .*[\r\n]+)?FIELDS /.test(decodeText(head)),
  read: async (input) => ({ mesh: await readPoints(input) }),
};
