import { MeshkindError } from '../base/errors.js';
import { withLibrary } from '../node/store/library/database.js';
import { storeLabels } from '../node/store/library/update.js';

/** Sets labels in a library; null clears one. If a path is not in it, the others are still set, and it throws. */
export async function setLabels(library: string, labels: { path: string; label: string | null }[]): Promise<void> {
  if (!labels.every(({ label }) => label === null || typeof label === 'string'))
    throw new MeshkindError('BAD_OPTION', 'a label must be text or null');
  const absent = await withLibrary(library, false, (database) => storeLabels(database, labels));
  if (absent.length > 0) throw new MeshkindError('NOT_FOUND', `${absent[0]} is not in ${library}; index it first`);
}
