import { rankDescending } from '../base/arrays.js';
import { checkInteger, isSkipped, type Skipped } from '../base/errors.js';
import type { Model } from '../methods/model.js';
import { type Neighbour, predict } from '../methods/predict.js';
import { expandInputs, type MeshInput, type MeshItem } from '../node/inputs.js';
import { collect, type Described, describeTask, hostFor, processFiles, type RunOptions } from './run.js';

export interface ClassifyOptions extends RunOptions {
  /** How many classes to rank. Default: all. */
  top?: number;
}

export interface Classification {
  path: string;
  /** The best guess, even when the shape is unknown. */
  label: string;
  /** Whether the shape is unlike anything that the model was trained on. */
  unknown: boolean;
  ranking: { label: string; probability: number }[];
  /** The most similar training meshes, best first. */
  nearest: Neighbour[];
}

/** Meshes are scored this many at a time, which spreads the cost of passing over the model. */
const GROUP_SIZE = 768;

async function classifyGroup(model: Model, group: (Described | Skipped)[], options: ClassifyOptions) {
  const verdicts = await predict(
    model,
    group.filter((result): result is Described => !isSkipped(result)),
    hostFor(options),
  );
  let next = 0;
  return group.map((result): Classification | Skipped => {
    if (isSkipped(result)) return result;
    const { probabilities, unknown, nearest } = verdicts[next++];
    const ranking = rankDescending(probabilities)
      .slice(0, options.top)
      .map((label) => ({ label: model.classes[label], probability: probabilities[label] }));
    return { path: result.path, label: ranking[0].label, unknown, ranking, nearest };
  });
}

export async function* classifyItems(
  model: Model,
  items: (MeshItem | Skipped)[],
  options: ClassifyOptions,
): AsyncGenerator<Classification | Skipped> {
  checkInteger('top', options.top, 1);
  const group: (Described | Skipped)[] = [];
  for await (const results of processFiles<Described>(items, describeTask(model.recipe, options), options)) {
    if (group.push(...results) >= GROUP_SIZE) yield* await classifyGroup(model, group.splice(0), options);
  }
  yield* await classifyGroup(model, group, options);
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
  inputs: MeshInput | MeshInput[],
  options?: ClassifyOptions,
): Promise<(Classification | Skipped)[]> {
  return collect(classifyEach(model, inputs, options));
}
