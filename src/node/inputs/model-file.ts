import { open } from 'node:fs/promises';
import { checkModelSignature } from '../../methods/model-file.js';
import { SIGNATURE_BYTES } from '../../methods/tensor-file.js';
import { fileError } from '../file-error.js';

export async function readModelFile(path: string): Promise<Uint8Array> {
  try {
    const file = await open(path);
    try {
      // A mesh named by mistake may be gigabytes long, so its start is checked first.
      const { buffer } = await file.read(Buffer.alloc(SIGNATURE_BYTES), 0, SIGNATURE_BYTES, 0);
      checkModelSignature(buffer, path);
      return await file.readFile();
    } finally {
      await file.close();
    }
  } catch (error) {
    throw fileError(error, 'read', `the model ${path}`);
  }
}
