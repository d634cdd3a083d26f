import type { Model } from '../methods/model.js';
import { decodeModel } from '../methods/model-file.js';
import { readModelFile } from '../node/inputs/model-file.js';

/** Reads a model from a path or from a file's bytes. Refuses a damaged, foreign or newer one. */
export async function loadModel(source: string | Uint8Array): Promise<Model> {
  return typeof source === 'string' ? decodeModel(await readModelFile(source), source) : decodeModel(source);
}
