import { checkChoice, type Skipped } from '../base/errors.js';
import { DESCRIPTOR_NAMES, type DescriptorName, defaultRecipe, type Recipe } from '../descriptors/descriptors.js';
import { expandInputs, type MeshInput } from '../node/inputs.js';
import { collect, type Described, processMeshes, type RunOptions } from './run.js';

export interface DescribeOptions extends RunOptions {
  /** Default: `fingerprint`. */
  descriptor?: DescriptorName;
}

export function recipeFor({ descriptor = 'fingerprint' }: DescribeOptions): Recipe {
  checkChoice('descriptor', descriptor, DESCRIPTOR_NAMES);
  return defaultRecipe(descriptor);
}

/**
 * Gives each mesh's descriptor and size, in order. A mesh that cannot be read gives `{path, error}`.
 *
 * ```ts
 * const [{ values, extents }] = await describe('bracket.stl');
 * ```
 */
export async function describe(
  inputs: MeshInput | MeshInput[],
  options: DescribeOptions = {},
): Promise<(Described | Skipped)[]> {
  return collect(processMeshes(expandInputs(inputs), recipeFor(options), options));
}
