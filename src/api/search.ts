import type { MeshInput } from '../node/inputs/items.js';
import { type Hit, openLibrary, type SearchOptions } from './open-library.js';

/**
 * The meshes in a library that are most like one, best first. With `parts`, each part of the query has its own hits.
 *
 * ```ts
 * const [best] = await search('models.library', 'bracket.stl');
 * ```
 */
export async function search(library: string, mesh: MeshInput, options?: SearchOptions): Promise<Hit[]> {
  const opened = await openLibrary(library);
  return opened.search(mesh, options).finally(opened.close);
}
