import { checkChoice, checkOptionsApply, isSkipped, type Skipped } from '../base/errors.js';
import {
  DESCRIPTOR_NAMES,
  DESCRIPTOR_OPTIONS,
  type DescriptorName,
  type Recipe,
  readValues,
  recipeOf,
} from '../descriptors/descriptors.js';
import type { DescriptorOptions } from '../descriptors/options.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeInputs, type LabellingOptions } from '../node/run/describe-inputs.js';
import type { RunOptions } from '../node/run/options.js';
import type { Described } from '../node/workers/tasks/describe.js';

export const DEFAULT_DESCRIPTOR = 'fingerprint';

export interface DescribeOptions extends DescriptorOptions, LabellingOptions, RunOptions {
  /** Default: `fingerprint`. */
  descriptor?: DescriptorName;
}

export function recipeFor(options: DescribeOptions): Recipe {
  const { descriptor = DEFAULT_DESCRIPTOR } = options;
  checkChoice('descriptor', descriptor, DESCRIPTOR_NAMES);
  checkOptionsApply(options, DESCRIPTOR_OPTIONS, descriptor);
  return recipeOf(descriptor, options);
}

/**
 * Gives each mesh's descriptor and size, in order. A mesh that cannot be read gives `{path, error}`. A library stands
 * for its meshes, which come with their labels.
 *
 * ```ts
 * const [{ values, extents }] = await describe('bracket.stl');
 * ```
 */
export async function describe(
  inputs: MeshInput | MeshInput[],
  options: DescribeOptions = {},
): Promise<((Described & { label?: string | null }) | Skipped)[]> {
  const rows = await describeInputs(inputs, recipeFor(options), options);
  return rows.map((row) => (isSkipped(row) ? row : { ...row, values: readValues(row) }));
}
