// Changing the labels of the served meshes. No other folder's are read or touched.
import { existsSync } from 'node:fs';
import { MeshkindError } from '../../base/errors.js';
import { unifySpelling } from '../../node/datasets/spelling.js';
import { withLibrary } from '../../node/store/library/database.js';
import type { LabelEvent } from '../../node/store/library/entry.js';
import {
  type NewLabel,
  readHistory,
  type Scope,
  undoChange,
  writeLabels,
} from '../../node/store/library/labels/history.js';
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

/** The rows to write, with each label spelt as the folder's other meshes have it. */
function spelt(collection: ServedMeshes, wanted: Map<ServedMesh, LabelChange>): NewLabel[] {
  const items = [...wanted].flatMap(([{ item }, { label }]) => (label === null ? [] : { ...item, label }));
  // A class that is relabelled whole may change its spelling.
  const known = collection.all().flatMap((member) => (wanted.has(member) ? [] : (member.label ?? [])));
  const unified = unifySpelling({ items, strays: [], notes: [] }, [...new Set(known)]).items;
  const labels = new Map(unified.map(({ path, label }) => [path, label]));
  return [...wanted].map(([{ item }, { origin = 'typed' }]) => ({
    path: item.path,
    label: labels.get(item.path) ?? null,
    origin,
  }));
}

/** Saves labels as one change, and gives them as spelt. If an id is unknown or the library fails, none is changed. */
export async function saveLabels(
  collection: ServedMeshes,
  changes: LabelChange[],
): Promise<{ labels: LabelChange[]; change?: number }> {
  const { members, change } = await inLibrary(collection, (database) =>
    inTransaction(database, () => {
      // Another server may have spelt a class while this one waited for the lock.
      collection.followLabels(database);
      const wanted = new Map(changes.map((each) => [collection.get(each.id), each]));
      const { change, unknown } = writeLabels(database, spelt(collection, wanted));
      if (unknown.length > 0)
        throw new MeshkindError(
          'NOT_FOUND',
          `${collection.nameOf(unknown[0])} has left the library; read the folder again`,
        );
      return { members: [...wanted.keys()], change };
    }),
  );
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
