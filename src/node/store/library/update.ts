// Writing a library. A label goes with its content, and stays with its path only if the content was edited.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Description } from '../../../descriptors/descriptors.js';
import { INSIDE } from '../../inputs/archives.js';
import { type Connection, inTransaction } from '../transaction.js';
import { RECIPE_KEY } from './entries.js';

/** An archive is a folder on the way to its files, with this after its name. */
const ARCHIVE_MARK = INSIDE.slice(0, -1);

export interface IndexedFile {
  /** As given. */
  path: string;
  stamp: string;
  meshes: (Description & { path: string; hash: string })[];
}

/** Each file's stamp, if all its rows are current; and whether it is marked missing. */
export function knownFiles(database: Connection): Map<string, { stamp: string | undefined; missing: boolean }> {
  const rows = database.prepare('SELECT file, stamp, recipe, missing FROM meshes ORDER BY missing DESC').all([]) as {
    file: string;
    stamp: string;
    recipe: string;
    missing: number;
  }[];
  return new Map(
    rows.map(({ file, stamp, recipe, missing }) => [
      file,
      { stamp: recipe === RECIPE_KEY && !missing ? stamp : undefined, missing: missing === 1 },
    ]),
  );
}

/** Replaces these files' rows. New content takes the label that it had anywhere before. */
export function storeFiles(database: Connection, files: IndexedFile[]): void {
  const retire = database.prepare('UPDATE meshes SET missing = 1 WHERE file = ?');
  const sweep = database.prepare('DELETE FROM meshes WHERE file = ? AND missing AND label IS NULL');
  const store = database.prepare(`
    INSERT INTO meshes (path, file, given, stamp, hash, recipe, extents, fingerprint, label)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT label FROM labels WHERE hash = ?5))
    ON CONFLICT (path) DO UPDATE SET
      label = iif(hash = ?5, label, excluded.label), former = iif(hash = ?5 OR label IS NULL, former, hash),
      given = ?3, stamp = ?4, hash = ?5, missing = 0, recipe = ?6, extents = ?7, fingerprint = ?8`);
  inTransaction(database, () => {
    for (const { path: given, stamp, meshes } of files) {
      const file = resolve(given);
      retire.run([file]);
      for (const { path, hash, extents, values } of meshes) {
        store.run([
          resolve(path),
          file,
          path,
          stamp,
          hash,
          RECIPE_KEY,
          JSON.stringify(extents),
          Buffer.from(values.buffer, values.byteOffset, values.length),
        ]);
      }
      sweep.run([file]);
    }
  });
}

/** Whether a path, or a folder or an archive on the way to it, is one of the roots. */
function isUnder(path: string, roots: Set<string>): boolean {
  if (roots.has(path) || (path.endsWith(ARCHIVE_MARK) && roots.has(path.slice(0, -ARCHIVE_MARK.length)))) return true;
  return dirname(path) !== path && isUnder(dirname(path), roots);
}

/** Marks the files that were not found under the indexed `roots`, and those elsewhere that a new path may have replaced. */
export function markMissing(database: Connection, roots: string[], found: Set<string>): void {
  const twinned = database
    .prepare(
      'SELECT DISTINCT file FROM meshes WHERE NOT missing AND hash IN (SELECT hash FROM meshes GROUP BY hash HAVING count(*) > 1)',
    )
    .all([]) as { file: string }[];
  const moved = twinned
    .map(({ file }) => file)
    .filter((file) => !found.has(file) && !existsSync(file.split(INSIDE)[0]) && !existsSync(file));
  const indexed = new Set(roots.map((root) => resolve(root)));
  const gone = [...knownFiles(database)].filter(
    ([file, { missing }]) => !missing && !found.has(file) && isUnder(file, indexed),
  );
  const mark = database.prepare('UPDATE meshes SET missing = 1 WHERE file = ?');
  inTransaction(database, () => {
    for (const file of [...moved, ...gone.map(([file]) => file)]) mark.run([file]);
  });
}

/** Drops the missing rows that hold no label of their own, and gives how many of them have a new path. */
export function settleMoves(database: Connection): number {
  return inTransaction(database, () => {
    const isPresent = (hash: string, more = '') =>
      `EXISTS (SELECT 1 FROM meshes AS other WHERE other.hash = meshes.${hash} AND other.missing = 0 ${more})`;
    // Two tests, since an OR within one would pass over all of a content's copies for each of them.
    const hasMoved = `iif(label IS NULL, ${isPresent('hash')}, ${isPresent('hash', 'AND other.label = meshes.label')})`;
    const { changes } = database.prepare(`DELETE FROM meshes WHERE missing AND ${hasMoved}`).run([]);
    database.exec(`
      DELETE FROM meshes WHERE missing AND label IS NULL;
      UPDATE meshes SET label = (SELECT label FROM labels WHERE hash = former)
        WHERE former IS NOT NULL AND label IS NULL AND path = file AND NOT ${isPresent('former')};
      INSERT OR IGNORE INTO labels SELECT hash, label FROM meshes WHERE former IS NOT NULL AND label IS NOT NULL;
      UPDATE meshes SET former = NULL WHERE former IS NOT NULL;`);
    return changes;
  });
}

/** Gives the paths that are not in the library. A label of null clears one. */
export function storeLabels(database: Connection, labels: { path: string; label: string | null }[]): string[] {
  const named = '(path = ?2 OR file = ?2)';
  const [update, forget, remember] = [
    `UPDATE meshes SET label = ?1, former = NULL WHERE ${named}`,
    `DELETE FROM labels WHERE ?1 IS NULL AND hash IN (SELECT hash FROM meshes WHERE ${named})`,
    `INSERT OR REPLACE INTO labels SELECT hash, ?1 FROM meshes WHERE ?1 IS NOT NULL AND ${named}`,
  ].map((text) => database.prepare(text));
  return inTransaction(database, () =>
    labels.flatMap(({ path, label }) => {
      const [{ changes }] = [update, forget, remember].map((statement) => statement.run([label, resolve(path)]));
      return changes === 0 ? [path] : [];
    }),
  );
}
