import { withLibrary } from '../node/store/library/database.js';
import { listEntries } from '../node/store/library/entries.js';
import type { Entry } from '../node/store/library/entry.js';
import { RealPaths } from '../node/store/library/real-paths.js';

export interface LibraryScope {
  /** Only the meshes in these files and folders. Default: all. */
  paths?: string[];
}

/** Every mesh in a library, with its label and where that came from. */
export function listLibrary(library: string, { paths = [] }: LibraryScope = {}): Promise<Entry[]> {
  return withLibrary(library, false, (database) => listEntries(database, new RealPaths().scopeOf(paths)));
}
