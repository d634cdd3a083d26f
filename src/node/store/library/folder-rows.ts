// Reading the part of a library that lies under one folder.
import type { Description } from '../../../descriptors/descriptors.js';
import type { Connection } from '../transaction.js';
import { RECIPE_KEY } from './entries.js';

export interface FolderRow {
  path: string;
  file: string;
  hash: string;
  label: string | null;
}

const LAST_CHARACTER = '\u{10ffff}';

/** Up to `count` present meshes whose paths start with `root`, in order of path from just past `after`. */
export function rowsUnder(database: Connection, root: string, after: string, count: number): FolderRow[] {
  return database
    .prepare(
      `SELECT path, file, hash, label FROM meshes
       WHERE path >= ?1 AND path != ?2 AND path < ?3 AND recipe = ?4 AND NOT missing ORDER BY path LIMIT ${count}`,
    )
    .all([after || root, after, root + LAST_CHARACTER, RECIPE_KEY]) as FolderRow[];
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
