import { isSkipped, MeshkindError, throwSkipped } from '../base/errors.js';
import type { Model } from '../methods/model.js';
import type { MeshInput } from '../node/inputs/items.js';
import { type Classification, type ClassifyOptions, classify } from './classify.js';

/**
 * Classifies one mesh. Unlike `classify`, it throws if the mesh cannot be read.
 *
 * ```ts
 * const { label, unknown } = await classifyOne(model, 'bracket.stl');
 * ```
 */
export async function classifyOne(model: Model, input: MeshInput, options?: ClassifyOptions): Promise<Classification> {
  const results = await classify(model, [input], options);
  if (results.length !== 1)
    throw new MeshkindError('BAD_OPTION', `the input holds ${results.length} meshes; name one, or use classify`);
  const [result] = results;
  return isSkipped(result) ? throwSkipped(result) : result;
}
