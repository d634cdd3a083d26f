import { collect } from '../base/async.js';
import { checkChoice, checkOptionsApply, type Skipped } from '../base/errors.js';
import {
  DESCRIPTOR_NAMES,
  DESCRIPTOR_OPTIONS,
  type DescriptorName,
  type Recipe,
  recipeOf,
} from '../descriptors/descriptors.js';
import type { DescriptorOptions } from '../descriptors/options.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeTask } from '../node/run/describe-items.js';
import type { RunOptions } from '../node/run/options.js';
import { processMeshes } from '../node/run/process-files.js';
import type { Described } from '../node/workers/tasks/describe.js';

export interface DescribeOptions extends DescriptorOptions, RunOptions {
  /** Default: `fingerprint`. */
  descriptor?: DescriptorName;
}

export function recipeFor(options: DescribeOptions): Recipe {
  const { descriptor = 'fingerprint' } = options;
  checkChoice('descriptor', descriptor, DESCRIPTOR_NAMES);
  checkOptionsApply(options, DESCRIPTOR_OPTIONS, descriptor);
  return recipeOf(descriptor, options);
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
  return collect(processMeshes(inputs, describeTask(recipeFor(options), options), options));
}
