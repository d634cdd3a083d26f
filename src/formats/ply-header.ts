import { MeshkindError } from '../base/errors.js';
import type { LineReader } from './lines.js';

export interface Scalar {
  bytes: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
}

export interface Property {
  name: string;
  type: Scalar;
  /** The type of a list's length; absent from a single value. */
  lengthType?: Scalar;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  elements: Element[];
}

export const FLOAT: Scalar = { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) };

const SCALARS: [names: string[], Scalar][] = [
  [['char', 'int8'], { bytes: 1, read: (view, at) => view.getInt8(at) }],
  [['uchar', 'uint8'], { bytes: 1, read: (view, at) => view.getUint8(at) }],
  [['short', 'int16'], { bytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  [['ushort', 'uint16'], { bytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  [['int', 'int32'], { bytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  [['uint', 'uint32'], { bytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  [['int64'], { bytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) }],
  [['uint64'], { bytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) }],
  [['float', 'float32'], FLOAT],
  [['double', 'float64'], { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
];
const MAX_HEADER_LINES = 10_000;

export function badHeader(why: string): MeshkindError {
  return new MeshkindError('MALFORMED', `the PLY header ${why}; export the file again`);
}

export function scalarNamed(name: string): Scalar | undefined {
  return SCALARS.find(([names]) => names.includes(name))?.[1];
}

function scalar(name: string): Scalar {
  const found = scalarNamed(name);
  if (!found) throw badHeader(`names the unknown type ${JSON.stringify(name)}`);
  return found;
}

export async function readPlyHeader(lines: LineReader): Promise<PlyHeader> {
  if ((await lines.headerWords())[0] !== 'ply') throw badHeader('does not start with "ply"');
  let encoding: PlyHeader['encoding'] | undefined;
  const elements: Element[] = [];
  for (let line = 0; line < MAX_HEADER_LINES; line++) {
    const [kind, ...words] = await lines.headerWords();
    if (kind === 'format') {
      encoding = ENCODINGS.find((known) => known === words[0]);
    } else if (kind === 'element') {
      if (!/^\d+$/.test(words[1])) throw badHeader(`gives no count for the element ${JSON.stringify(words[0])}`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (kind === 'property') {
      const isList = words[0] === 'list';
      const property = isList
        ? { name: words[3], type: scalar(words[2]), lengthType: scalar(words[1]) }
        : { name: words[1], type: scalar(words[0]) };
      elements.at(-1)?.properties.push(property);
    } else if (kind === 'end_header') {
      if (!encoding) throw badHeader('names no known format');
      return { encoding, elements };
    }
  }
  throw badHeader(`has no end_header in its first ${MAX_HEADER_LINES} lines`);
}
