import { checkChoice, checkOptionsApply, isSkipped, type Skipped } from '../base/errors.js';
import { DESCRIPTOR_NAMES, DESCRIPTOR_OPTIONS, readValues, recipeOf, rowLayout } from '../descriptors/descriptors.js';
import type { DescriptorOptions } from '../descriptors/options.js';
import { EMBEDDING_LENGTH } from '../learn/metric.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeInputs, embedInputs, type LabellingOptions } from '../node/run/describe-inputs.js';
import type { RunOptions } from '../node/run/options.js';
import type { Described } from '../node/workers/tasks/describe.js';

export const DEFAULT_DESCRIPTOR = 'fingerprint';
export const DESCRIBABLE = [...DESCRIPTOR_NAMES, 'embedding'] as const;

export interface DescribeOptions extends DescriptorOptions, LabellingOptions, RunOptions {
  /** Default: `fingerprint`. */
  descriptor?: (typeof DESCRIBABLE)[number];
  /** The library in whose space to give an `embedding`. Default: one among the inputs, or else a space fitted to them. */
  library?: string;
}

/** Each mesh's values, some of which may wait on disk, and the shape of a row of them. */
export async function describeRows(inputs: MeshInput | MeshInput[], options: DescribeOptions) {
  const { descriptor = DEFAULT_DESCRIPTOR } = options;
  checkChoice('descriptor', descriptor, DESCRIBABLE);
  checkOptionsApply(options, { ...DESCRIPTOR_OPTIONS, embedding: ['library'] }, descriptor);
  if (descriptor === 'embedding')
    return { results: await embedInputs(inputs, options), shape: [EMBEDDING_LENGTH], leadingColumns: [] };
  const recipe = recipeOf(descriptor, options);
  return { results: await describeInputs(inputs, recipe, options), ...rowLayout(recipe) };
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
  const { results } = await describeRows(inputs, options);
  return results.map((row) => (isSkipped(row) ? row : { ...row, values: readValues(row) }));
}
