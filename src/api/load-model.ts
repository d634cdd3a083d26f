import { open } from 'node:fs/promises';
import type { Model } from '../methods/model.js';
import { checkModelSignature, decodeModel } from '../methods/model-file.js';
import { SIGNATURE_BYTES } from '../methods/tensor-file.js';
import { fileError } from '../node/file-error.js';

async function readModelFile(path: string): Promise<Uint8Array> {
  const file = await open(path);
  try {
    // A mesh named by mistake may be gigabytes long, so its start is checked first.
    const { buffer } = await file.read(Buffer.alloc(SIGNATURE_BYTES), 0, SIGNATURE_BYTES, 0);
    checkModelSignature(buffer, path);
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** Reads a model from a path or from a file's bytes. Refuses a damaged, foreign or newer one. */
export async function loadModel(source: string | Uint8Array): Promise<Model> {
  if (typeof source !== 'string') return decodeModel(source);
  const bytes = await readModelFile(source).catch((error) => {
    throw fileError(error, 'read', `the model ${source}`);
  });
  return decodeModel(bytes, source);
}
