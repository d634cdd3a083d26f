// Reading a library.
import { resolve } from 'node:path';
import { FINGERPRINT_RECIPE } from '../../../descriptors/descriptors.js';
import type { Vector } from '../../../mesh/mesh.js';
import { meshName } from '../../../mesh/names.js';
import { type Connection, valueFrom } from '../transaction.js';
import { isUpToDate } from './database.js';
import type { Entry } from './entry.js';
import { RealPaths } from './real-paths.js';

export interface Stored extends Pick<Entry, 'path' | 'label'> {
  extents: Vector;
}

interface Row {
  path: string;
  given: string;
  label: string | null;
  missing: number;
}

export const RECIPE_KEY = JSON.stringify(FINGERPRINT_RECIPE);
/** Release 0.1.0's fingerprints are the start of today's, which is all that a search compares. */
export const SEARCHABLE = [
  RECIPE_KEY,
  JSON.stringify({ ...FINGERPRINT_RECIPE, settings: { blocks: ['context', 'layout', 'surface'] } }),
];

/** As it was given to `index`, if that still leads to it from here. */
export function shownPath({ path, given }: Pick<Row, 'path' | 'given'>, paths = new RealPaths()): string {
  return resolve(given) === path || paths.ofFile(given) === path ? given : path;
}

/** The meshes that are present, and those that are missing and have a label. */
function entriesOf(database: Connection): string {
  if (!isUpToDate(database)) return 'SELECT path, given, NULL AS name, label, NULL AS origin, missing FROM meshes';
  return `
    SELECT path, given, name, meshes.label, origin, missing FROM meshes LEFT JOIN records USING (path) LEFT JOIN details USING (path)
    UNION ALL
    SELECT absent.path, given, NULL, label, origin, 1 FROM absent JOIN records ON records.id = record
    WHERE state IN ('pending', 'missing') AND label NOT NULL`;
}

/** `scope` picks among the library's own paths. */
export function listEntries(database: Connection, scope = (_path: string) => true): Entry[] {
  const rows = database.prepare(`${entriesOf(database)} ORDER BY 1, 6`).all([]) as (Row & Omit<Entry, 'missing'>)[];
  const paths = new RealPaths();
  return rows
    .filter(({ path }) => scope(path))
    .map((row) => ({
      ...meshName({ path: shownPath(row, paths), name: row.name }),
      label: row.label,
      origin: row.origin,
      missing: Boolean(row.missing),
    }));
}

export function countEntries(database: Connection): { meshes: number; labelled: number; missing: number } {
  const absent = isUpToDate(database)
    ? "SELECT count(label) FROM absent JOIN records ON records.id = record WHERE state IN ('pending', 'missing')"
    : 'SELECT count(*) FROM meshes WHERE missing';
  const counts = `count(*) AS meshes, count(label) AS labelled, (${absent}) AS missing`;
  const [row] = database.prepare(`SELECT ${counts} FROM meshes WHERE NOT missing`).all([]);
  return row as ReturnType<typeof countEntries>;
}

/** A part's path ends with its number. A file's, such as `screw #4-40.stl`, may have one elsewhere. */
export function holdsParts(database: Connection): boolean {
  return (
    valueFrom(database, "SELECT 1 FROM meshes WHERE path GLOB '*[0-9]' AND rtrim(path, '0123456789') GLOB '*#'") === 1
  );
}
