import { existsSync } from 'node:fs';
import { MeshkindError } from '../../../base/errors.js';
import { claimOutput } from '../../outputs/output-file.js';
import { connect } from '../sqlite.js';
import { type Connection, inTransaction } from '../transaction.js';
import { APPLICATION_ID, MIGRATIONS } from './schema.js';

const BUSY_MILLISECONDS = 30_000;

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
  if (code === 'SQLITE_CANTOPEN')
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

/** Whether it has the tables of today's version. One that is only read stays as it is, since it may be read-only. */
export function isUpToDate(database: Connection): boolean {
  return schemaOf(database) >= MIGRATIONS.length;
}

/** Whoever writes to a library calls this first. */
export function migrate(database: Connection): void {
  if (isUpToDate(database)) return;
  inTransaction(database, () => {
    const isEmpty = pragma(database, 'schema_version') === 0;
    if (isUpToDate(database) || !(isEmpty || pragma(database, 'application_id') === APPLICATION_ID)) return;
    for (const step of MIGRATIONS.slice(isEmpty ? 0 : schemaOf(database))) step(database);
    database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}

/** With `create`, an absent or empty file becomes a library, and one of an earlier version is migrated. */
export async function openDatabase(path: string, create: boolean): Promise<Connection> {
  if (create) await claimOutput(path, 'library', []);
  else if (!existsSync(path))
    throw new MeshkindError('NOT_FOUND', `there is no library ${path}; make one with "meshkind index"`);
  let database: Connection | undefined;
  try {
    const opened = connect(path, BUSY_MILLISECONDS);
    database = opened;
    if (create) migrate(opened);
    if (pragma(opened, 'application_id') !== APPLICATION_ID) throw notALibrary(path);
    if (schemaOf(opened) > MIGRATIONS.length)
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
