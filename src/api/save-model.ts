import type { Model } from '../methods/model.js';
import { encodeModel } from '../methods/model-file.js';
import { claimOutput } from '../node/outputs/output-file.js';

/** Writes a model as one file. It replaces only a model, which stays whole if writing fails. */
export async function saveModel(model: Model, path: string): Promise<void> {
  const output = await claimOutput(path, 'model', []);
  await output.write(await encodeModel(model));
}
