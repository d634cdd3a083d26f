import { checkInteger } from '../base/errors.js';
import { isUpToDate, withLibrary } from '../node/store/library/database.js';
import type { LabelEvent } from '../node/store/library/entry.js';
import { readHistory } from '../node/store/library/labels/history.js';
import { RealPaths } from '../node/store/library/real-paths.js';
import type { LibraryScope } from './list-library.js';

export interface HistoryOptions extends LibraryScope {
  /** How many changes to give. */
  top?: number;
}

export const HISTORY_DEFAULTS = { top: 20 };

/** The latest changes to a library's labels, the newest first, with what each replaced. */
export async function labelHistory(library: string, options: HistoryOptions = {}): Promise<LabelEvent[]> {
  const { paths = [], top = HISTORY_DEFAULTS.top } = options;
  checkInteger('top', top, 1);
  return withLibrary(library, false, (database) =>
    isUpToDate(database) ? readHistory(database, new RealPaths().scopeOf(paths), top) : [],
  );
}
