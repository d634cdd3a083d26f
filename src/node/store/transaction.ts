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

/** The first value that a query gives, or null. */
export function valueFrom<T = number>(database: Connection, query: string, parameters: unknown[] = []): T {
  const [{ value }] = database.prepare(`SELECT (${query}) AS value`).all(parameters) as { value: T }[];
  return value;
}
