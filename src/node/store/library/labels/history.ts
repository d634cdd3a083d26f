// Changing labels. Every change is recorded with what it replaced, and taking one back is a change too.
import { MeshkindError } from '../../../../base/errors.js';
import { splitPartName } from '../../../inputs/items.js';
import { type Connection, inTransaction, valueFrom } from '../../transaction.js';
import type { LabelEvent, LabelOrigin } from '../entry.js';

export interface NewLabel {
  /** The library's path of a mesh, or of a file for all its parts. */
  path: string;
  label: string | null;
  origin: LabelOrigin;
}

interface LabelRecord {
  id: number;
  label: string | null;
  origin: LabelOrigin | null;
}

/** A mesh that never had a label has nulls for its record. */
type PlacedRecord = LabelRecord & { path: string };

interface HistoryRow extends Omit<LabelRecord, 'id'> {
  record: number;
  path: string;
  replaced: string | null;
  replacedOrigin: LabelOrigin | null;
  undone: number;
  /** The mesh's label now. */
  current: string | null;
}

/** Which meshes to consider, by the library's paths. */
export type Scope = (path: string) => boolean;

/** Records that would stay as they are are left out. Gives the change's number, if anything changed. */
function applyChange(database: Connection, wanted: LabelRecord[], undoes: number | null = null): number | undefined {
  const [note, update] = [
    `INSERT INTO history (change, record, label, origin, replaced, replacedOrigin)
     SELECT ?1, id, ?3, ?4, label, origin FROM records WHERE id = ?2 AND (label IS NOT ?3 OR origin IS NOT ?4)`,
    'UPDATE records SET label = ?2, origin = ?3 WHERE id = ?1',
  ].map((text) => database.prepare(text));
  const change = lastChange(database) + 1;
  let isChanged = false;
  for (const { id, label, origin } of new Map(wanted.map((record) => [record.id, record])).values()) {
    if (note.run([change, id, label, origin]).changes === 0) continue;
    update.run([id, label, origin]);
    isChanged = true;
  }
  if (!isChanged) return undefined;
  database.prepare('INSERT INTO changes VALUES (?, ?, ?)').run([change, new Date().toISOString(), undoes]);
  return change;
}

export function lastChange(database: Connection): number {
  return valueFrom(database, 'SELECT coalesce(max(id), 0) FROM changes');
}

/**
 * Sets labels as one change, within the caller's transaction. A path with no mesh names the missing ones that were
 * there. A folder's name replaces no label that a person or a table gave: `spared` counts those.
 */
export function writeLabels(database: Connection, labels: NewLabel[]) {
  const [meshesAt, missingAt, addRecord] = [
    `SELECT path, id, records.label, origin FROM meshes LEFT JOIN records USING (path)
     WHERE meshes.rowid IN (SELECT rowid FROM meshes WHERE path = ?1 UNION SELECT rowid FROM meshes WHERE file = ?1)`,
    `SELECT absent.path, records.id, label, origin FROM absent JOIN records ON records.id = record
     WHERE file IN (?1, ?2) AND (absent.path = ?1 OR file = ?1) AND state IN ('pending', 'missing')`,
    'INSERT INTO records (path) VALUES (?)',
  ].map((text) => database.prepare(text));
  const wanted: LabelRecord[] = [];
  const unknown: string[] = [];
  let spared = 0;
  for (const { path, label, origin } of new Map(labels.map((each) => [each.path, each])).values()) {
    const present = meshesAt.all([path]) as PlacedRecord[];
    // Another shape may have taken a missing mesh's path, and its label must still be possible to clear.
    const namesMissing = present.length === 0 || (label === null && present.every((row) => row.label === null));
    const rows = namesMissing
      ? [...present, ...(missingAt.all([path, splitPartName(path).file]) as PlacedRecord[])]
      : present;
    if (rows.length === 0) unknown.push(path);
    for (const row of rows) {
      // Typing the label that a folder gave makes it the user's own.
      const isConfirmed = row.origin === 'folder' && origin === 'typed';
      if (row.label === label && !isConfirmed) continue;
      const isChosen = row.label !== null && ![null, 'folder', 'copy'].includes(row.origin);
      if (origin === 'folder' && isChosen) spared++;
      else wanted.push({ id: row.id ?? Number(addRecord.run([row.path]).lastInsertRowid), label, origin });
    }
  }
  return { change: applyChange(database, wanted), unknown, spared };
}

function rowsOf(database: Connection, change: number, scope: Scope): HistoryRow[] {
  const rows = database
    .prepare(`
      SELECT history.*, coalesce(records.path, absent.path) AS path, records.label AS current
      FROM history JOIN records ON records.id = history.record LEFT JOIN absent ON absent.record = records.id
      WHERE change = ? AND coalesce(records.path, absent.path) NOT NULL ORDER BY path`)
    .all([change]) as HistoryRow[];
  return rows.filter(({ path }) => scope(path));
}

function eventOf(database: Connection, change: number, scope: Scope): LabelEvent {
  const [{ time, undoes }] = database.prepare('SELECT * FROM changes WHERE id = ?').all([change]) as LabelEvent[];
  const labels = rowsOf(database, change, scope).map(({ path, label, origin, replaced, undone }) => ({
    path,
    label,
    origin,
    replaced,
    undone: undone === 1,
  }));
  return { change, time, undoes, labels };
}

/** The latest `top` changes to the meshes in scope, the newest first. */
export function readHistory(database: Connection, scope: Scope, top: number): LabelEvent[] {
  const events = [];
  for (let change = lastChange(database); change > 0 && events.length < top; change--) {
    const event = eventOf(database, change, scope);
    if (event.labels.length > 0) events.push(event);
  }
  return events;
}

/** The present meshes whose labels were changed after a change. */
export function relabelledSince(database: Connection, change: number) {
  return database
    .prepare(
      'SELECT path, label, origin FROM records WHERE id IN (SELECT record FROM history WHERE change > ?) AND path NOT NULL',
    )
    .all([change]) as (Omit<LabelRecord, 'id'> & { path: string })[];
}

/**
 * Takes back a change to the meshes in scope, and gives the change that does so. By default it is the latest that still
 * stands and is no undo itself. A mesh that has been given yet another label keeps that.
 */
export function undoChange(database: Connection, scope: Scope, wanted?: number): LabelEvent | undefined {
  return inTransaction(database, () => {
    if (wanted !== undefined && wanted > lastChange(database))
      throw new MeshkindError('NOT_FOUND', `the library has no change ${wanted}; its history lists them`);
    const changes = database
      .prepare('SELECT id, undoes FROM changes WHERE iif(?1 IS NULL, undoes IS NULL, id = ?1) ORDER BY id DESC')
      .all([wanted ?? null]) as { id: number; undoes: number | null }[];
    const mark = database.prepare('UPDATE history SET undone = ? WHERE change = ? AND record = ?');
    for (const { id, undoes } of changes) {
      const rows = rowsOf(database, id, scope).filter(({ undone, label, current }) => !undone && label === current);
      if (rows.length === 0) continue;
      for (const { record } of rows) {
        mark.run([1, id, record]);
        mark.run([0, undoes, record]);
      }
      const restored = rows.map((row) => ({ id: row.record, label: row.replaced, origin: row.replacedOrigin }));
      // Later changes may already have brought back all that this one replaced.
      const change = applyChange(database, restored, id);
      if (change !== undefined) return eventOf(database, change, scope);
    }
    return undefined;
  });
}
