import type { Skipped } from '../base/errors.js';
import type { MeshInput } from '../node/inputs/items.js';
import { type Hit, openLibrary, type SearchOptions } from './open-library.js';

/**
 * The meshes in a library that are most like one, best first. Each mesh of a folder, and with `parts` each part, has its
 * own hits. It throws if a single file cannot be read, and tells `onSkipped` of those in a folder.
 *
 * ```ts
 * const [best] = await search('models.library', 'bracket.stl');
 * if (best.relation === 'copy') console.log(`it exists as ${best.path}`);
 * ```
 */
export function search(library: string, mesh: MeshInput, options?: SearchOptions): Promise<Hit[]>;
/** The hits of each query in turn. One that cannot be read gives `{path, error}` in their place. */
export function search(library: string, meshes: MeshInput[], options?: SearchOptions): Promise<(Hit | Skipped)[]>;
export async function search(library: string, inputs: MeshInput | MeshInput[], options?: SearchOptions) {
  const opened = await openLibrary(library);
  return opened.search(inputs as MeshInput[], options).finally(opened.close);
}
