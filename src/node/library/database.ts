import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { prepareOutput } from '../output-file.js';
import { type Connection, inTransaction } from '../transaction.js';

/** "MKLB", which marks the file as a library. */
const APPLICATION_ID = 0x4d4b4c42;
const SCHEMA_VERSION = 1;
const BUSY_MILLISECONDS = 30_000;

/**
 * A row is a file, or one part of one. `stamp` changes when the file or the way it is read does. A row that is
 * `missing` stays for its label. `former` is the hash that its path had before, until that is settled. The fingerprint
 * comes last, so that a scan of the other columns does not read it. `labels` remembers each content's label, wherever
 * that content turns up again.
 */
const SCHEMA = `
  CREATE TABLE meshes (
    path TEXT PRIMARY KEY, file TEXT NOT NULL, given TEXT NOT NULL, stamp TEXT NOT NULL, hash TEXT NOT NULL,
    label TEXT, former TEXT, missing INTEGER NOT NULL DEFAULT 0, recipe TEXT NOT NULL, extents TEXT NOT NULL, fingerprint BLOB NOT NULL
  );
  CREATE TABLE labels (hash TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX meshes_by_file ON meshes (file, stamp, recipe, missing);
  CREATE INDEX meshes_by_hash ON meshes (hash);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION};`;

function pragma(database: Connection, name: string): number {
  return (database.prepare(`PRAGMA ${name}`).get([]) as Record<string, number>)[name];
}

function notALibrary(path: string): MeshkindError {
  return new MeshkindError(
    'NOT_A_LIBRARY',
    `${path} is not a meshkind library; make one under a new name with "meshkind index"`,
  );
}

function libraryError(error: unknown, path: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string' || !code.startsWith('SQLITE_')) return error;
  if (code === 'SQLITE_NOTADB') return notALibrary(path);
  if (code.startsWith('SQLITE_CORRUPT'))
    return new MeshkindError('LIBRARY_DAMAGED', `${path} is damaged; restore it from a backup, or index to a new file`);
  return new MeshkindError('UNWRITABLE', `cannot use the library ${path}: ${message}`);
}

/** Opens a library for the length of `work`. With `create`, an absent or empty file becomes one. */
export async function withLibrary<T>(
  path: string,
  create: boolean,
  work: (database: Connection) => T | Promise<T>,
): Promise<T> {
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
    if (create) inTransaction(opened, () => pragma(opened, 'schema_version') === 0 && opened.exec(SCHEMA));
    if (pragma(opened, 'application_id') !== APPLICATION_ID) throw notALibrary(path);
    if (pragma(opened, 'user_version') > SCHEMA_VERSION)
      throw new MeshkindError('LIBRARY_TOO_NEW', `${path} needs a newer meshkind; upgrade meshkind`);
    return await work(opened);
  } catch (error) {
    throw libraryError(error, path);
  } finally {
    database?.close();
  }
}
