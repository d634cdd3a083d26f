// The safetensors layout: the header's length in 8 bytes, a JSON header, and the tensors' bytes.
import { roundUp } from '../base/arrays.js';
import type { Tensor } from './method.js';

const LENGTH_BYTES = 8;
const TENSOR_TYPES = { F32: Float32Array, I32: Int32Array, I8: Int8Array };
/** The header always starts so, which tells a damaged file from a foreign one. */
const SIGNATURE = /^\{"__metadata__":\{"format":"([\w-]+)","version":"(\d+)"/;
/** How many of a file's first bytes `signatureOf` needs. */
export const SIGNATURE_BYTES = 128;
const NO_CHECKSUM = '0'.repeat(64);

export interface Signature {
  format: string;
  version: number;
}

interface TensorEntry {
  dtype: keyof typeof TENSOR_TYPES;
  shape: number[];
  data_offsets: [number, number];
}

export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Each tensor is hashed alone, since hashing copies what it is given. */
async function checksumOf(contents: string, entries: Record<string, TensorEntry>, data: Uint8Array): Promise<string> {
  let text = contents + JSON.stringify(entries);
  for (const { data_offsets: offsets } of Object.values(entries)) text += await sha256(data.subarray(...offsets));
  return sha256(new TextEncoder().encode(text));
}

export async function encodeTensorFile(
  { format, version }: Signature,
  plain: object,
  tensors: Record<string, Tensor>,
): Promise<Uint8Array> {
  // Wider types go first, so that every tensor is aligned without gaps.
  const ordered = Object.entries(tensors).sort(([, a], [, b]) => b.BYTES_PER_ELEMENT - a.BYTES_PER_ELEMENT);
  const entries: Record<string, TensorEntry> = {};
  let length = 0;
  for (const [name, tensor] of ordered) {
    const dtype = Object.entries(TENSOR_TYPES).find(([, type]) => tensor instanceof type)?.[0] as TensorEntry['dtype'];
    entries[name] = { dtype, shape: [tensor.length], data_offsets: [length, length + tensor.byteLength] };
    length += tensor.byteLength;
  }
  const contents = JSON.stringify(plain);
  const headerWith = (checksum: string) =>
    new TextEncoder().encode(
      JSON.stringify({ __metadata__: { format, version: `${version}`, contents, checksum }, ...entries }),
    );

  const dataStart = LENGTH_BYTES + roundUp(headerWith(NO_CHECKSUM).length, LENGTH_BYTES);
  const file = new Uint8Array(dataStart + length).fill(' '.charCodeAt(0), 0, dataStart);
  const data = file.subarray(dataStart);
  for (const [name, { buffer, byteOffset, byteLength }] of ordered)
    data.set(new Uint8Array(buffer, byteOffset, byteLength), entries[name].data_offsets[0]);
  new DataView(file.buffer).setBigUint64(0, BigInt(dataStart - LENGTH_BYTES), true);
  file.set(headerWith(await checksumOf(contents, entries, data)), LENGTH_BYTES);
  return file;
}

export function signatureOf(head: Uint8Array): Signature | undefined {
  const found = SIGNATURE.exec(new TextDecoder().decode(head.subarray(LENGTH_BYTES, SIGNATURE_BYTES)));
  return found ? { format: found[1], version: Number(found[2]) } : undefined;
}

/** Undefined if the file is damaged in any way. */
export async function decodeTensorFile<Contents>(
  file: Uint8Array,
): Promise<{ contents: Contents; tensors: Record<string, Tensor> } | undefined> {
  try {
    const dataStart = LENGTH_BYTES + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
    const { __metadata__: metadata, ...entries } = JSON.parse(
      new TextDecoder().decode(file.subarray(LENGTH_BYTES, dataStart)),
    );
    const data = file.subarray(dataStart);
    if (metadata.checksum !== (await checksumOf(metadata.contents, entries, data))) return undefined;
    const tensors: Record<string, Tensor> = {};
    for (const [name, { dtype, data_offsets: offsets }] of Object.entries<TensorEntry>(entries)) {
      tensors[name] = new TENSOR_TYPES[dtype](new Uint8Array(data.subarray(...offsets)).buffer);
    }
    return { contents: JSON.parse(metadata.contents), tensors };
  } catch {
    return undefined;
  }
}
