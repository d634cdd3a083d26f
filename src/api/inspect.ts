import type { NonEmpty } from '../base/arrays.js';
import { collect } from '../base/async.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import { hasMeshExtension } from '../formats/read.js';
import type { MeshFacts } from '../mesh/inspect.js';
import type { MeshName } from '../mesh/names.js';
import { expandInputs } from '../node/inputs/expand.js';
import { fileKindOf } from '../node/inputs/file-kinds.js';
import type { MeshInput, MeshItem } from '../node/inputs/items.js';
import { inspectStored, type LibraryInspection, type ModelInspection } from '../node/run/inspect-stored.js';
import type { RunOptions } from '../node/run/options.js';
import { processFiles } from '../node/run/process-files.js';
import { isLibrary } from '../node/store/library/contents.js';
import type { FileFacts } from '../node/workers/tasks/read.js';

export type { LibraryInspection, ModelInspection };

export interface Inspection extends FileFacts, MeshFacts, MeshName {}

export type AnyInspection = Inspection | ModelInspection | LibraryInspection;

async function storedKind(item: MeshItem | Skipped): Promise<'model' | 'library' | undefined> {
  if (isSkipped(item) || !item.place || hasMeshExtension(item.path)) return undefined;
  if (await isLibrary(item.path)) return 'library';
  return (await fileKindOf(item.path)) === 'model' ? 'model' : undefined;
}

export async function* inspectEach(
  inputs: MeshInput | MeshInput[],
  options: RunOptions,
): AsyncGenerator<AnyInspection | Skipped> {
  const items = await expandInputs(inputs);
  const kinds: ('model' | 'library' | undefined)[] = [];
  for (const item of items) kinds.push(await storedKind(item));
  for (let start = 0, end = 1; start < items.length; start = end++) {
    const kind = kinds[start];
    if (kind) {
      yield await inspectStored(items[start].path, kind);
      continue;
    }
    while (end < items.length && !kinds[end]) end++;
    for await (const results of processFiles(items.slice(start, end), { kind: 'inspect' }, options)) yield* results;
  }
}

/**
 * Tells what each mesh holds, and its defects, in order. A mesh that cannot be read gives `{path, error}`. The path of
 * a model or a library gives its `kind`, version and classes.
 *
 * ```ts
 * const [{ triangles, watertight }] = await inspect('bracket.stl');
 * ```
 */
export function inspect(model: `${string}.meshkind`, options?: RunOptions): Promise<[ModelInspection | Skipped]>;
export function inspect(library: `${string}.library`, options?: RunOptions): Promise<[LibraryInspection | Skipped]>;
export function inspect(input: MeshInput, options?: RunOptions): Promise<NonEmpty<Inspection | Skipped>>;
export function inspect(inputs: MeshInput | MeshInput[], options?: RunOptions): Promise<(Inspection | Skipped)[]>;
export async function inspect(
  inputs: MeshInput | MeshInput[],
  options: RunOptions = {},
): Promise<(AnyInspection | Skipped)[]> {
  return collect(inspectEach(inputs, options));
}
