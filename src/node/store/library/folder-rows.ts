// Reading the part of a library that lies under one folder.
import type { Description } from '../../../descriptors/descriptors.js';
import { type Connection, valueFrom } from '../transaction.js';
import type { DetailsRow } from './details.js';
import { RECIPE_KEY } from './entries.js';
import type { LabelOrigin } from './entry.js';

export interface FolderRow extends DetailsRow {
  path: string;
  file: string;
  hash: string;
  label: string | null;
  origin: LabelOrigin | null;
}

const LAST_CHARACTER = '\u{10ffff}';

/** Up to `count` present meshes whose paths start with `root`, in order of path from just past `after`. */
export function rowsUnder(database: Connection, root: string, after: string, count: number): FolderRow[] {
  return database
    .prepare(
      `SELECT path, file, hash, meshes.label, origin, name, dimensions
       FROM meshes LEFT JOIN records USING (path) LEFT JOIN details USING (path)
       WHERE path >= ?1 AND path != ?2 AND path < ?3 AND recipe = ?4 AND NOT missing ORDER BY path LIMIT ${count}`,
    )
    .all([after || root, after, root + LAST_CHARACTER, RECIPE_KEY]) as FolderRow[];
}

/** It grows whenever a mesh comes, goes or is read again. */
export function meshesRevision(database: Connection): number {
  return valueFrom(database, 'SELECT meshes FROM revision');
}

/** The fingerprints are in memory that threads share. */
export function descriptionsOf(database: Connection, paths: string[]): (Description & { values: Int8Array })[] {
  const select = database.prepare('SELECT extents, fingerprint FROM meshes WHERE path = ?');
  const rows = paths.map((path) => select.get([path]) as { extents: string; fingerprint: Uint8Array });
  const length = rows[0]?.fingerprint.length ?? 0;
  const memory = new SharedArrayBuffer(rows.length * length);
  return rows.map(({ extents, fingerprint }, row) => {
    const values = new Int8Array(memory, row * length, length);
    values.set(fingerprint);
    return { values, extents: JSON.parse(extents) };
  });
}
