// Changing the labels of the served meshes. No other folder's are read or touched.
import { existsSync } from 'node:fs';
import { MeshkindError } from '../../base/errors.js';
import { unifySpelling } from '../../node/datasets/spelling.js';
import { withLibrary } from '../../node/store/library/database.js';
import type { LabelEvent } from '../../node/store/library/entry.js';
import { readHistory, type Scope, undoChange, writeLabels } from '../../node/store/library/labels/history.js';
import { type Connection, inTransaction } from '../../node/store/transaction.js';
import type { LabelChange, ListedEvent } from '../wire.js';
import type { ServedMesh, ServedMeshes } from './served-meshes.js';

/** The collection follows the library before `work`, and after it. */
function inLibrary<T>(collection: ServedMeshes, work: (database: Connection, scope: Scope) => T): Promise<T> {
  if (!existsSync(collection.library))
    throw new MeshkindError(
      'UNWRITABLE',
      `the library ${collection.library} is gone; put it back, or restart the server`,
    );
  return withLibrary(collection.library, false, (database) => {
    collection.followLabels(database);
    const result = work(database, (path) => collection.at(path) !== undefined);
    collection.followLabels(database);
    return result;
  });
}

function listedEvent(collection: ServedMeshes, event: LabelEvent): ListedEvent {
  const labels = event.labels.map((label) => {
    const { id, path } = collection.at(label.path) as ServedMesh;
    return { id, ...label, path };
  });
  return { ...event, labels };
}

/** Saves labels as one change, and gives them as spelt. If an id is unknown or the library fails, none is changed. */
export async function saveLabels(
  collection: ServedMeshes,
  changes: LabelChange[],
): Promise<{ labels: LabelChange[]; change?: number }> {
  const { members, change } = await inLibrary(collection, (database) => {
    const wanted = new Map(changes.map((each) => [collection.get(each.id), each]));
    const items = [...wanted].flatMap(([{ item }, { label }]) => (label === null ? [] : { ...item, label }));
    // A class that is relabelled whole may change its spelling.
    const known = collection.all().flatMap((member) => (wanted.has(member) ? [] : (member.label ?? [])));
    const spelt = unifySpelling({ items, strays: [], notes: [] }, [...new Set(known)]).items;
    const labels = new Map(spelt.map(({ path, label }) => [path, label]));
    const rows = [...wanted].map(([{ item }, { origin = 'typed' }]) => ({
      path: item.path,
      label: labels.get(item.path) ?? null,
      origin,
    }));
    return inTransaction(database, () => {
      const written = writeLabels(database, rows);
      const [unknown] = written.unknown;
      if (unknown !== undefined)
        throw new MeshkindError(
          'NOT_FOUND',
          `${collection.nameOf(unknown)} has left the library; read the folder again`,
        );
      return { members: [...wanted.keys()], change: written.change };
    });
  });
  return { labels: members.map(({ id, label }) => ({ id, label })), change };
}

export async function historyOf(collection: ServedMeshes, top: number): Promise<ListedEvent[]> {
  return inLibrary(collection, (database, scope) =>
    readHistory(database, scope, top).map((event) => listedEvent(collection, event)),
  );
}

export async function undoIn(collection: ServedMeshes, change?: number): Promise<ListedEvent | null> {
  return inLibrary(collection, (database, scope) => {
    const event = undoChange(database, scope, change);
    return event ? listedEvent(collection, event) : null;
  });
}
