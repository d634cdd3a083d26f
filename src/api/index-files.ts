import { type Indexing, type IndexOptions, updateLibrary } from '../node/run/update-library.js';

export type { Indexing, IndexOptions };

/**
 * Adds files and folders to a library, or brings them up to date. It reads only what has changed.
 *
 * ```ts
 * await index('downloads/', 'models.library');
 * ```
 */
export function index(inputs: string | string[], library: string, options: IndexOptions = {}): Promise<Indexing> {
  return updateLibrary(inputs, library, options);
}
