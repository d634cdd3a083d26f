import type Database from 'libsql';

export type Connection = Database.Database;

export function inTransaction<T>(database: Connection, work: () => T): T {
  // The library's own wrapper hides a full disk behind the error of its rollback.
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.inTransaction) database.exec('ROLLBACK');
  }
}
