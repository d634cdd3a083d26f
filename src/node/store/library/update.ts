// Writing which meshes a library holds. labels/placement.ts then works out which of them are the same as before.
import type { UnitName } from '../../../mesh/units.js';
import { type Described, isSearchable } from '../../workers/tasks/describe.js';
import { type Connection, inTransaction } from '../transaction.js';
import { unitsIn } from './contents.js';
import { RECIPE_KEY } from './entries.js';
import { RealPaths } from './real-paths.js';
import { MESH_COLUMNS } from './schema.js';
import { storeSketches } from './sketches.js';

export interface IndexedFile {
  /** As given. */
  path: string;
  stamp: string;
  /** Stays the same when the file is renamed or rewritten in place. */
  identity?: string;
  /** Whether another file was at this path, even if that had the same bytes. */
  isAnother?: boolean;
  meshes: Described[];
}

export interface KnownFile {
  /** Undefined unless its rows are as this release writes them. */
  stamp: string | undefined;
  identity: string | null;
  units: UnitName | undefined;
}

export function knownFiles(database: Connection): Map<string, KnownFile> {
  // A hash of several words is that of a file with others, such as an assembly's parts, which may change while it does not.
  const current = "recipe = ? AND identity NOT NULL AND NOT instr(hash, ' ')";
  const rows = database
    .prepare(`SELECT file, stamp, identity, ${current} AS isCurrent FROM meshes`)
    .all([RECIPE_KEY]) as { file: string; stamp: string; identity: string | null; isCurrent: number }[];
  return new Map(
    rows.map(({ file, stamp, identity, isCurrent }) => [
      file,
      { stamp: isCurrent ? stamp : undefined, identity, units: unitsIn(stamp) },
    ]),
  );
}

export function noteRevision(database: Connection): void {
  database.exec('UPDATE revision SET meshes = meshes + 1');
}

/**
 * Gives a function that moves the meshes whose `column` has a value to `absent`. An arrival that nobody has labelled is
 * no mesh of its own yet. Fingerprints are kept only for a file with a label, whose edit may have to be recognised.
 */
export function retirer(database: Connection, column: 'path' | 'file'): (value: string) => void {
  const keep = database.prepare(`
    INSERT INTO absent (record, state, ${MESH_COLUMNS}, fingerprint)
    SELECT id, 'pending', ${MESH_COLUMNS}, iif(?2, fingerprint, NULL) FROM meshes LEFT JOIN records USING (path)
    WHERE ${column} = ?1 AND (id NOT NULL OR path NOT IN (SELECT path FROM arrivals))`);
  const labelled = database.prepare(`SELECT 1 FROM meshes JOIN records USING (path) WHERE ${column} = ? LIMIT 1`);
  const remove = database.prepare(`DELETE FROM meshes WHERE ${column} = ?`);
  return (value) => {
    keep.run([value, labelled.all([value]).length]);
    remove.run([value]);
  };
}

/** Replaces these files' rows. A file that holds other meshes than before leaves, and arrives anew. */
export function storeFiles(database: Connection, files: IndexedFile[], paths = new RealPaths()): void {
  const [retireFile, retireMesh] = [retirer(database, 'file'), retirer(database, 'path')];
  const [rowsOfFile, rowAt, store, arrive, describe] = [
    'SELECT path, hash FROM meshes WHERE file = ?',
    'SELECT hash FROM meshes WHERE path = ?',
    `INSERT INTO meshes (${MESH_COLUMNS}, fingerprint) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (path)
     DO UPDATE SET file = ?2, given = ?3, stamp = ?4, hash = ?5, identity = ?6, recipe = ?7, extents = ?8, fingerprint = ?9, missing = 0`,
    'INSERT OR IGNORE INTO arrivals VALUES (?)',
    'REPLACE INTO details (path, dimensions, name, partNames) VALUES (?, ?, ?, ?)',
  ].map((text) => database.prepare(text));
  inTransaction(database, () => {
    for (const { path: given, stamp, identity = null, isAnother, meshes } of files) {
      const file = paths.ofFile(given);
      const hashes = new Map(meshes.map(({ path, hash }) => [paths.ofFile(path), hash]));
      const rows = rowsOfFile.all([file]) as { path: string; hash: string }[];
      if (isAnother || rows.some(({ path, hash }) => hashes.get(path) !== hash)) retireFile(file);
      for (const { path: name, hash, extents, values } of meshes) {
        const path = paths.ofFile(name);
        const [earlier] = rowAt.all([path]) as { hash: string }[];
        // A part that was named by itself is a file of its own here.
        if (earlier && earlier.hash !== hash) retireMesh(path);
        const fingerprint = Buffer.from(values.buffer, values.byteOffset, values.length);
        store.run([path, file, name, stamp, hash, identity, RECIPE_KEY, JSON.stringify(extents), fingerprint]);
        if (earlier?.hash !== hash) arrive.run([path]);
      }
      for (const { path, dimensions, name = null, partNames } of meshes.filter(isSearchable))
        describe.run([paths.ofFile(path), JSON.stringify(dimensions), name, JSON.stringify(partNames) ?? null]);
    }
    storeSketches(
      database,
      files.flatMap(({ meshes }) => meshes.filter(isSearchable)),
    );
    if (files.some(({ meshes }) => meshes.length > 0)) noteRevision(database);
  });
}
