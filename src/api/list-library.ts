import { withLibrary } from '../node/store/library/database.js';
import { listEntries } from '../node/store/library/entries.js';
import type { Entry } from '../node/store/library/entry.js';

/** Every mesh in a library, with its label. */
export function listLibrary(library: string): Promise<Entry[]> {
  return withLibrary(library, false, listEntries);
}
