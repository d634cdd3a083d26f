import { checkInteger } from '../base/errors.js';
import { migrate, withLibrary } from '../node/store/library/database.js';
import type { LabelEvent } from '../node/store/library/entry.js';
import { undoChange } from '../node/store/library/labels/history.js';
import { RealPaths } from '../node/store/library/real-paths.js';
import type { LibraryScope } from './list-library.js';

export interface UndoOptions extends LibraryScope {
  /** Its number in `labelHistory`. Default: the latest that has not been taken back. */
  change?: number;
}

/**
 * Takes back a change to a library's labels. It gives the new change that does so, which can be taken back in turn, or
 * null if there was nothing to undo.
 */
export async function undoLabels(
  library: string,
  { paths = [], change }: UndoOptions = {},
): Promise<LabelEvent | null> {
  checkInteger('the change', change, 1);
  return withLibrary(library, false, (database) => {
    migrate(database);
    return undoChange(database, new RealPaths().scopeOf(paths), change) ?? null;
  });
}
