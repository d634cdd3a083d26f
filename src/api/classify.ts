import type { NonEmpty } from '../base/arrays.js';
import { collect } from '../base/async.js';
import { checkInteger, type Skipped } from '../base/errors.js';
import { type Classification, classifyGroup } from '../methods/classification.js';
import type { Model } from '../methods/model.js';
import { expandInputs } from '../node/inputs/expand.js';
import type { MeshInput, MeshItem } from '../node/inputs/items.js';
import { describeTask } from '../node/run/describe-items.js';
import { hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { processFiles } from '../node/run/process-files.js';
import type { Described } from '../node/workers/tasks/describe.js';

export type { Classification };

export interface ClassifyOptions extends RunOptions {
  /** How many classes to rank. Default: all. */
  top?: number;
}

/** Meshes are scored this many at a time, which spreads the cost of passing over the model. */
const GROUP_SIZE = 768;

export async function* classifyItems(
  model: Model,
  items: (MeshItem | Skipped)[],
  options: ClassifyOptions,
): AsyncGenerator<Classification | Skipped> {
  checkInteger('top', options.top, 1);
  const host = hostFor(options);
  const group: (Described | Skipped)[] = [];
  for await (const results of processFiles(items, describeTask(model.recipe, options), options)) {
    if (group.push(...results) >= GROUP_SIZE) yield* await classifyGroup(model, group.splice(0), options.top, host);
  }
  yield* await classifyGroup(model, group, options.top, host);
}

/** As `classify`, but yields results as they come, so that memory does not grow with the number of meshes. */
export async function* classifyEach(
  model: Model,
  inputs: MeshInput | MeshInput[],
  options: ClassifyOptions = {},
): AsyncGenerator<Classification | Skipped> {
  yield* classifyItems(model, await expandInputs(inputs), options);
}

/**
 * Gives one result for each mesh, in order. A mesh that cannot be read gives `{path, error}`.
 *
 * ```ts
 * const [result] = await classify(model, 'bracket.stl');
 * ```
 */
export function classify(
  model: Model,
  input: MeshInput,
  options?: ClassifyOptions,
): Promise<NonEmpty<Classification | Skipped>>;
export function classify(
  model: Model,
  inputs: MeshInput | MeshInput[],
  options?: ClassifyOptions,
): Promise<(Classification | Skipped)[]>;
export function classify(
  model: Model,
  inputs: MeshInput | MeshInput[],
  options?: ClassifyOptions,
): Promise<(Classification | Skipped)[]> {
  return collect(classifyEach(model, inputs, options));
}
