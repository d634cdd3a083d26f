import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MeshkindError } from '../../../base/errors.js';
import { prepareOutput } from '../../outputs/output-file.js';
import { type Connection, inTransaction } from '../transaction.js';

/** "MKLB", which marks the file as a library. */
const APPLICATION_ID = 0x4d4b4c42;

const BUSY_MILLISECONDS = 30_000;

/**
 * A row is a file, or one part of one. `stamp` changes when the file or the way it is read does. A row that is
 * `missing` stays for its label. `former` is the hash that its path had before, until that is settled. The fingerprint
 * comes last, so that a scan of the other columns does not read it. `labels` remembers each content's label, wherever
 * that content turns up again.
 */
const SCHEMA_1 = `
  CREATE TABLE meshes (
    path TEXT PRIMARY KEY, file TEXT NOT NULL, given TEXT NOT NULL, stamp TEXT NOT NULL, hash TEXT NOT NULL,
    label TEXT, former TEXT, missing INTEGER NOT NULL DEFAULT 0, recipe TEXT NOT NULL, extents TEXT NOT NULL, fingerprint BLOB NOT NULL
  );
  CREATE TABLE labels (hash TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX meshes_by_file ON meshes (file, stamp, recipe, missing);
  CREATE INDEX meshes_by_hash ON meshes (hash);
  PRAGMA application_id = ${APPLICATION_ID};`;

const NOTE_SHAPE =
  'INSERT INTO shapes (hash) SELECT new.hash WHERE NOT EXISTS (SELECT 1 FROM shapes WHERE hash = new.hash);';
const DROP_SHAPE =
  'DELETE FROM shapes WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM meshes WHERE hash = old.hash);';

/**
 * `shapes` numbers each distinct content, and never uses a number twice. The neighbour graph is keyed by those numbers,
 * so copies are one node, a moved file changes nothing, and what the graph lacks is what comes after its `last`.
 */
const SCHEMA_2 = `
  DROP INDEX meshes_by_hash;
  CREATE INDEX meshes_by_hash ON meshes (hash, missing, label);
  CREATE TABLE shapes (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE);
  INSERT INTO shapes (hash) SELECT DISTINCT hash FROM meshes;
  CREATE TRIGGER mesh_added AFTER INSERT ON meshes BEGIN ${NOTE_SHAPE} END;
  CREATE TRIGGER mesh_edited AFTER UPDATE OF hash ON meshes BEGIN ${NOTE_SHAPE} ${DROP_SHAPE} END;
  CREATE TRIGGER mesh_removed AFTER DELETE ON meshes BEGIN ${DROP_SHAPE} END;
  CREATE TABLE graph (checksum TEXT NOT NULL, last INTEGER NOT NULL, fitted INTEGER NOT NULL, axes BLOB NOT NULL);`;

/** Each takes a library to the next version. */
const MIGRATIONS = [SCHEMA_1, SCHEMA_2];

function pragma(database: Connection, name: string): number {
  return (database.prepare(`PRAGMA ${name}`).get([]) as Record<string, number>)[name];
}

function notALibrary(path: string): MeshkindError {
  return new MeshkindError(
    'NOT_A_LIBRARY',
    `${path} is not a meshkind library; make one under a new name with "meshkind index"`,
  );
}

export function libraryError(error: unknown, path: string): unknown {
  const { code, message } = Object(error) as NodeJS.ErrnoException;
  // The driver gives no code for a file that it cannot open.
  if (message?.startsWith('ConnectionFailed'))
    return new MeshkindError('UNREADABLE', `cannot open the library ${path}; check that it is a file, and its mode`);
  if (typeof code !== 'string' || !code.startsWith('SQLITE_')) return error;
  if (code === 'SQLITE_NOTADB') return notALibrary(path);
  if (code.startsWith('SQLITE_CORRUPT'))
    return new MeshkindError('LIBRARY_DAMAGED', `${path} is damaged; restore it from a backup, or index to a new file`);
  return new MeshkindError('UNWRITABLE', `cannot use the library ${path}: ${message}`);
}

export function schemaOf(database: Connection): number {
  return pragma(database, 'user_version');
}

/** A library of version 1 has no such table until it is indexed again, since it may be read-only. */
export function hasShapes(database: Connection): boolean {
  return schemaOf(database) >= 2;
}

function migrate(database: Connection): void {
  const isEmpty = pragma(database, 'schema_version') === 0;
  const version = isEmpty ? 0 : pragma(database, 'user_version');
  if (version >= MIGRATIONS.length || !(isEmpty || pragma(database, 'application_id') === APPLICATION_ID)) return;
  database.exec(`${MIGRATIONS.slice(version).join('')} PRAGMA user_version = ${MIGRATIONS.length};`);
}

/** With `create`, an absent or empty file becomes a library, and one of an earlier version is migrated. */
export async function openDatabase(path: string, create: boolean): Promise<Connection> {
  if (create) await prepareOutput(path);
  else if (!existsSync(path))
    throw new MeshkindError('NOT_FOUND', `there is no library ${path}; make one with "meshkind index"`);
  const { default: Sqlite } = await import('libsql');
  let database: Connection | undefined;
  try {
    // An absolute path is never taken for the URL of a remote database.
    const opened = new Sqlite(resolve(path));
    database = opened;
    opened.exec(`PRAGMA busy_timeout = ${BUSY_MILLISECONDS}`);
    if (create) inTransaction(opened, () => migrate(opened));
    if (pragma(opened, 'application_id') !== APPLICATION_ID) throw notALibrary(path);
    if (pragma(opened, 'user_version') > MIGRATIONS.length)
      throw new MeshkindError('LIBRARY_TOO_NEW', `${path} needs a newer meshkind; upgrade meshkind`);
    return opened;
  } catch (error) {
    database?.close();
    throw libraryError(error, path);
  }
}

/** Opens a library for the length of `work`. */
export async function withLibrary<T>(
  path: string,
  create: boolean,
  work: (database: Connection) => T | Promise<T>,
): Promise<T> {
  const database = await openDatabase(path, create);
  try {
    return await work(database);
  } catch (error) {
    throw libraryError(error, path);
  } finally {
    database.close();
  }
}
