// The binary encoding. Each record says where it ends, so those that geometry does not need are never entered.
import { checkMeshSize } from '../../mesh/mesh.js';
import { decodeText, truncated } from '../source.js';
import type { FbxRecord } from './record.js';

/** Unpacks zlib data into `out`, and gives the part of it that was filled. */
export type Inflate = (packed: Uint8Array, options: { out: Uint8Array }) => Uint8Array;

const BYTE_ORDER_AT = 22;
const VERSION_AT = 23;
const HEADER_BYTES = 27;
/** From this version on, a record's offsets have 64 bits. */
const WIDE_VERSION = 7500;
/** Deflate cannot pack more. */
const MAX_RATIO = 1032;
const ADLER_MODULUS = 65_521;
/** So many bytes keep both sums small integers. */
const ADLER_RUN = 2048;
/** By the letter of a value's type. An array's is the same in lower case. */
const SIZES: Record<string, number | undefined> = { B: 1, C: 1, Z: 1, Y: 2, I: 4, F: 4, L: 8, D: 8 };
const ARRAYS = { i: Int32Array, f: Float32Array, d: Float64Array };

interface BinaryFile {
  bytes: Uint8Array;
  view: DataView;
  isLittle: boolean;
  offsetBytes: number;
  inflate: Inflate;
}

function scalarAt({ view, isLittle }: BinaryFile, type: string, at: number): number | bigint {
  if (type === 'D') return view.getFloat64(at, isLittle);
  if (type === 'I') return view.getInt32(at, isLittle);
  if (type === 'F') return view.getFloat32(at, isLittle);
  if (type === 'L') return view.getBigInt64(at, isLittle);
  return type === 'Y' ? view.getInt16(at, isLittle) : view.getUint8(at);
}

/** The checksum that ends zlib data, which the unpacker passes over. */
function adler32(bytes: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (let start = 0; start < bytes.length; start += ADLER_RUN) {
    for (let at = start, end = Math.min(bytes.length, start + ADLER_RUN); at < end; at++) {
      low += bytes[at];
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return high * 0x10000 + low;
}

function arrayAt({ bytes, view, isLittle, inflate }: BinaryFile, type: keyof typeof ARRAYS, at: number) {
  const [length, isPacked, stored] = [0, 4, 8].map((offset) => view.getUint32(at + offset, isLittle));
  const data = bytes.subarray(at + 12, at + 12 + stored);
  const size = ARRAYS[type].BYTES_PER_ELEMENT;
  if (length * size > (isPacked ? MAX_RATIO : 1) * data.length) throw new Error('an array is shorter than it says');
  checkMeshSize(length / 3, 0);
  const out = new Uint8Array(length * size);
  if (!isPacked) out.set(data.subarray(0, out.length));
  else if (length > 0) {
    const isWhole = inflate(data, { out }).length === out.length;
    if (!isWhole || adler32(out) !== view.getUint32(at + 12 + stored - 4))
      throw new Error('an array fails its checksum');
  }
  if (!isLittle) for (let start = 0; start < out.length; start += size) out.subarray(start, start + size).reverse();
  return new ARRAYS[type](out.buffer);
}

class BinaryRecord implements FbxRecord {
  private entered: FbxRecord[] | undefined;

  constructor(
    readonly name: string,
    private readonly file: BinaryFile,
    private readonly span: { values: number; children: number; end: number },
  ) {}

  get children(): FbxRecord[] {
    this.entered ??= recordsIn(this.file, this.span.children, this.span.end);
    return this.entered;
  }

  values(): string[] {
    // An object's name is stored as its name, two marks and its class.
    return this.decode().map((value) => String(value).split('\0\x01').reverse().join('::'));
  }

  numbers(): ArrayLike<number> {
    const { values, children } = this.span;
    const type = String.fromCharCode(this.file.bytes[values]);
    if (values < children && type in ARRAYS) return arrayAt(this.file, type as keyof typeof ARRAYS, values + 1);
    return this.decode().map(Number);
  }

  /** The values up to the first that is an array or raw data. */
  private decode(): (string | number | bigint)[] {
    const { file, span } = this;
    const values = [];
    for (let at = span.values; at < span.children; ) {
      const type = String.fromCharCode(file.bytes[at++]);
      const size = type === 'S' ? 4 + file.view.getUint32(at, file.isLittle) : SIZES[type];
      if (size === undefined) break;
      values.push(type === 'S' ? decodeText(file.bytes.subarray(at + 4, at + size)) : scalarAt(file, type, at));
      at += size;
    }
    return values;
  }
}

function recordsIn(file: BinaryFile, start: number, limit: number): FbxRecord[] {
  const { bytes, view, isLittle, offsetBytes } = file;
  const offsetAt = (at: number) =>
    offsetBytes === 4 ? view.getUint32(at, isLittle) : Number(view.getBigUint64(at, isLittle));
  const records: FbxRecord[] = [];
  for (let at = start; at + 3 * offsetBytes < limit; ) {
    const end = offsetAt(at);
    if (end === 0) break;
    if (end > bytes.length && start === HEADER_BYTES) throw truncated(`after ${bytes.length} of at least ${end} bytes`);
    const name = at + 3 * offsetBytes + 1;
    const values = name + bytes[name - 1];
    const children = values + offsetAt(at + 2 * offsetBytes);
    if (children > end || end > limit) throw new Error(`the record at byte ${at} does not fit its place`);
    records.push(new BinaryRecord(decodeText(bytes.subarray(name, values)), file, { values, children, end }));
    at = end;
  }
  return records;
}

export function binaryVersion(bytes: Uint8Array): number {
  if (bytes.length < HEADER_BYTES) throw truncated('in its header');
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(VERSION_AT, bytes[BYTE_ORDER_AT] === 0);
}

/** Gives a record without a name that holds all others. */
export function parseBinary(bytes: Uint8Array, inflate: Inflate): FbxRecord {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const offsetBytes = binaryVersion(bytes) < WIDE_VERSION ? 4 : 8;
  const file = { bytes, view, offsetBytes, inflate, isLittle: bytes[BYTE_ORDER_AT] === 0 };
  return new BinaryRecord('', file, { values: HEADER_BYTES, children: HEADER_BYTES, end: bytes.length });
}
