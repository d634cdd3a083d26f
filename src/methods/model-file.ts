// A model file has the safetensors layout: the header's length in 8 bytes, a JSON header, and the tensors' bytes.
import { roundUp, sum } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { supportsRecipe } from '../descriptors/descriptors.js';
import type { Tensor } from './method.js';
import { METHOD_NAMES } from './methods.js';
import type { Model } from './model.js';

const FORMAT = 'meshkind-model';
const FORMAT_VERSION = 1;
const LENGTH_BYTES = 8;
const TENSOR_TYPES = { F32: Float32Array, I32: Int32Array, I8: Int8Array };
/** The header always starts so, which tells a damaged model from a foreign file. */
const SIGNATURE = new RegExp(`^\\{"__metadata__":\\{"format":"${FORMAT}","version":"(\\d+)"`);

interface TensorEntry {
  dtype: keyof typeof TENSOR_TYPES;
  shape: number[];
  data_offsets: [number, number];
}

interface Metadata {
  format: string;
  version: string;
  /** The model without its tensors, as JSON. */
  model: string;
  checksum: string;
}

async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

async function checksumOf(model: string, entries: Record<string, TensorEntry>, data: Uint8Array): Promise<string> {
  return sha256(new TextEncoder().encode(model + JSON.stringify(entries) + (await sha256(data))));
}

/** A model as the bytes of its file. */
export async function encodeModel({ learned: { settings, tensors }, ...rest }: Model): Promise<Uint8Array> {
  // Wider types go first, so that every tensor is aligned without gaps.
  const ordered = Object.entries(tensors).sort(([, a], [, b]) => b.BYTES_PER_ELEMENT - a.BYTES_PER_ELEMENT);
  const data = new Uint8Array(sum(ordered.map(([, tensor]) => tensor.byteLength)));
  const entries: Record<string, TensorEntry> = {};
  let filled = 0;
  for (const [name, tensor] of ordered) {
    const dtype = Object.entries(TENSOR_TYPES).find(([, type]) => tensor instanceof type)?.[0] as TensorEntry['dtype'];
    data.set(new Uint8Array(tensor.buffer, tensor.byteOffset, tensor.byteLength), filled);
    entries[name] = { dtype, shape: [tensor.length], data_offsets: [filled, filled + tensor.byteLength] };
    filled += tensor.byteLength;
  }
  const model = JSON.stringify({ ...rest, learned: { settings } });
  const metadata: Metadata = {
    format: FORMAT,
    version: `${FORMAT_VERSION}`,
    model,
    checksum: await checksumOf(model, entries, data),
  };
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...entries }));

  const dataStart = LENGTH_BYTES + roundUp(header.length, LENGTH_BYTES);
  const file = new Uint8Array(dataStart + data.length).fill(' '.charCodeAt(0), 0, dataStart);
  new DataView(file.buffer).setBigUint64(0, BigInt(dataStart - LENGTH_BYTES), true);
  file.set(header, LENGTH_BYTES);
  file.set(data, dataStart);
  return file;
}

/** How many of a file's first bytes `checkModelSignature` needs. */
export const SIGNATURE_BYTES = 128;

/** Refuses a foreign or newer file by its first bytes. */
export function checkModelSignature(head: Uint8Array, name: string): void {
  const version = SIGNATURE.exec(new TextDecoder().decode(head.subarray(LENGTH_BYTES, SIGNATURE_BYTES)))?.[1];
  if (!version)
    throw new MeshkindError('NOT_A_MODEL', `${name} is not a meshkind model; make one with "meshkind train"`);
  if (Number(version) > FORMAT_VERSION) throw tooNew(name, `model format ${version}`);
}

function tooNew(name: string, what: string): MeshkindError {
  return new MeshkindError('MODEL_TOO_NEW', `${name} needs a newer meshkind, which knows ${what}; upgrade meshkind`);
}

async function verifiedParts(file: Uint8Array) {
  const dataStart = LENGTH_BYTES + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  const { __metadata__: metadata, ...entries } = JSON.parse(
    new TextDecoder().decode(file.subarray(LENGTH_BYTES, dataStart)),
  );
  const data = file.subarray(dataStart);
  if (metadata.checksum !== (await checksumOf(metadata.model, entries, data))) throw new Error('wrong checksum');
  const tensors: Record<string, Tensor> = {};
  for (const [name, { dtype, data_offsets: offsets }] of Object.entries<TensorEntry>(entries)) {
    tensors[name] = new TENSOR_TYPES[dtype](new Uint8Array(data.subarray(...offsets)).buffer);
  }
  return { model: JSON.parse(metadata.model) as Model, tensors };
}

/** Reads a model from the bytes of its file. `name` is for messages. */
export async function decodeModel(file: Uint8Array, name = 'the file'): Promise<Model> {
  checkModelSignature(file, name);
  const { model, tensors } = await verifiedParts(file).catch(() => {
    throw new MeshkindError('MODEL_DAMAGED', `${name} is damaged or cut short; copy it again, or train it again`);
  });
  if (!METHOD_NAMES.includes(model.method)) throw tooNew(name, `the method "${model.method}"`);
  if (!supportsRecipe(model.recipe)) throw tooNew(name, `its kind of ${model.recipe.descriptor}`);
  return { ...model, learned: { settings: model.learned.settings, tensors } };
}
