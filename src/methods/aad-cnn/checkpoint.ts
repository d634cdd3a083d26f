import { spans } from '../../base/arrays.js';
import type { Weights } from '../../learn/network/architecture.js';
import type { Epoch } from '../../learn/network/schedule.js';
import type { Snapshot } from '../../learn/network/training.js';
import { decodeTensorFile, encodeTensorFile, sha256 } from '../tensor-file.js';

export const CHECKPOINT_FORMAT = { format: 'meshkind-checkpoint', version: 1 };
const HASHED_AT_ONCE = 256;

/** Names one training: a checkpoint of other meshes, labels or settings is not resumed. */
export async function trainingKey(values: Float32Array[], rest: object): Promise<string> {
  const hashes = [];
  for (const span of spans(values.length, HASHED_AT_ONCE)) {
    hashes.push(
      ...(await Promise.all(
        values
          .slice(...span)
          .map(({ buffer, byteOffset, byteLength }) => sha256(new Uint8Array(buffer, byteOffset, byteLength))),
      )),
    );
  }
  return sha256(new TextEncoder().encode(JSON.stringify([CHECKPOINT_FORMAT, hashes, rest])));
}

export function encodeCheckpoint(key: string, { history, state }: Snapshot): Promise<Uint8Array> {
  return encodeTensorFile(CHECKPOINT_FORMAT, { key, history }, state);
}

/** Undefined unless the file is whole and of this training. */
export async function decodeCheckpoint(key: string, file: Uint8Array): Promise<Snapshot | undefined> {
  const found = await decodeTensorFile<{ key: string; history: Epoch[] }>(file);
  return found?.contents.key === key ? { history: found.contents.history, state: found.tensors as Weights } : undefined;
}
