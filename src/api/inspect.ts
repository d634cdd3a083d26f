import { collect } from '../base/async.js';
import type { Skipped } from '../base/errors.js';
import type { MeshFacts } from '../mesh/inspect.js';
import type { MeshInput } from '../node/inputs/items.js';
import type { RunOptions } from '../node/run/options.js';
import { processMeshes } from '../node/run/process-files.js';
import type { FileFacts } from '../node/workers/tasks/read.js';

export interface Inspection extends FileFacts, MeshFacts {
  path: string;
}

export function inspectEach(
  inputs: MeshInput | MeshInput[],
  options: RunOptions,
): AsyncGenerator<Inspection | Skipped> {
  return processMeshes(inputs, { kind: 'inspect' }, options);
}

/**
 * Tells what each mesh holds, and its defects, in order. A mesh that cannot be read gives `{path, error}`.
 *
 * ```ts
 * const [{ triangles, watertight }] = await inspect('bracket.stl');
 * ```
 */
export async function inspect(
  inputs: MeshInput | MeshInput[],
  options: RunOptions = {},
): Promise<(Inspection | Skipped)[]> {
  return collect(inspectEach(inputs, options));
}
