import { checkChoice, MeshkindError } from '../base/errors.js';
import { migrate, withLibrary } from '../node/store/library/database.js';
import { LABEL_ORIGINS, type LabelOrigin } from '../node/store/library/entry.js';
import { writeLabels } from '../node/store/library/labels/history.js';
import { RealPaths } from '../node/store/library/real-paths.js';
import { inTransaction } from '../node/store/transaction.js';

export interface GivenLabel {
  /** A mesh, or a file for all its parts. */
  path: string;
  /** Null clears it. */
  label: string | null;
  /** Default: `typed`. */
  origin?: LabelOrigin;
}

/**
 * Sets labels in a library, as one change that `undoLabels` can take back. If a path is not in the library, the others
 * are still set, and it throws.
 */
export async function setLabels(library: string, labels: GivenLabel[]): Promise<void> {
  if (!labels.every(({ label }) => label === null || typeof label === 'string'))
    throw new MeshkindError('BAD_OPTION', 'a label must be text or null');
  for (const { origin } of labels) checkChoice('origin', origin, LABEL_ORIGINS);
  const paths = new RealPaths();
  const wanted = labels.map(({ path, label, origin = 'typed' }) => ({ path: paths.ofFile(path), label, origin }));
  const { unknown } = await withLibrary(library, false, (database) => {
    migrate(database);
    return inTransaction(database, () => writeLabels(database, wanted));
  });
  if (unknown.length === 0) return;
  const { path } = labels[wanted.findIndex(({ path }) => path === unknown[0])];
  throw new MeshkindError('NOT_FOUND', `${path} is not in ${library}; index it first`);
}
