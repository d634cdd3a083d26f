import type { Model } from '../methods/model.js';
import { encodeModel } from '../methods/model-file.js';
import { writeOutput } from '../node/outputs/output-file.js';

/** Writes a model as one file. If that fails, an earlier file of the name stays whole. */
export async function saveModel(model: Model, path: string): Promise<void> {
  await writeOutput(path, await encodeModel(model));
}
