// Reading a library.
import { resolve } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { recipeOf } from '../../descriptors/descriptors.js';
import type { Vector } from '../../mesh/mesh.js';
import type { Connection } from '../transaction.js';
import type { Entry } from './entry.js';

export interface Stored extends Omit<Entry, 'missing'> {
  extents: Vector;
  fingerprint: Int8Array;
}

interface Row {
  path: string;
  given: string;
  label: string | null;
  missing: number;
  extents: string;
  fingerprint: ArrayBuffer;
}

export const RECIPE = recipeOf('fingerprint');
export const RECIPE_KEY = JSON.stringify(RECIPE);
const PAGE_ROWS = 2048;

/** As it was given to `index`, if that still leads to it from here. */
function shownPath({ path, given }: Row): string {
  return resolve(given) === path ? given : path;
}

export function listEntries(database: Connection): Entry[] {
  const rows = database.prepare('SELECT path, given, label, missing FROM meshes ORDER BY path').all([]) as Row[];
  return rows.map((row) => ({ path: shownPath(row), label: row.label, missing: row.missing === 1 }));
}

/** The meshes that are present, a page at a time in order of path. */
export function* storedPages(database: Connection, name: string): Generator<Stored[]> {
  if (database.prepare('SELECT 1 FROM meshes WHERE recipe != ? AND NOT missing LIMIT 1').get([RECIPE_KEY])) {
    throw new MeshkindError(
      'LIBRARY_STALE',
      `${name} holds fingerprints of another version; index its folders again, which keeps its labels`,
    );
  }
  const select = database.prepare(
    `SELECT path, given, label, extents, fingerprint FROM meshes WHERE path > ? AND NOT missing ORDER BY path LIMIT ${PAGE_ROWS}`,
  );
  for (
    let rows = select.all(['']) as Row[];
    rows.length > 0;
    rows = select.all([rows[rows.length - 1].path]) as Row[]
  ) {
    yield rows.map((row) => ({
      path: shownPath(row),
      label: row.label,
      extents: JSON.parse(row.extents),
      fingerprint: new Int8Array(row.fingerprint),
    }));
  }
}
