// Opens SQLite files so that closing them closes them.
//
// libsql keeps a connection, and its file, until the collector has taken its last statement, and it cannot finalize one.
// So the file is attached to an empty database in memory, and detached to close it. SQLite finds an attached file's
// tables by their plain names, which leaves only three kinds of statement to be pointed at it.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type Database from 'libsql';
import { MeshkindError } from '../../base/errors.js';
import type { Connection } from './transaction.js';

const SCHEMA = 'stored';
const BEFORE_A_NAME =
  /\bPRAGMA |\bCREATE (UNIQUE |VIRTUAL )?(TABLE|INDEX|TRIGGER|VIEW) (IF NOT EXISTS |(?!IF |temp\.))|(?=\bsqlite_(schema|master)\b)/g;

function loadDriver(): typeof Database {
  try {
    return createRequire(import.meta.url)('libsql');
  } catch (error) {
    const [why] = (error as Error).message.split('\n');
    throw new MeshkindError(
      'NO_RUNTIME',
      `SQLite does not load on ${process.platform}-${process.arch} (${why}); install meshkind again on this machine, without --omit=optional`,
    );
  }
}

function qualified(sql: string): string {
  if (/\bpragma_\w/.test(sql)) throw new Error('a pragma_ table would describe the empty database; use PRAGMA');
  return sql.replace(BEFORE_A_NAME, `$&${SCHEMA}.`);
}

/** An absent file is made. Another's lock is waited for this long. */
export function connect(path: string, busyMilliseconds: number): Connection {
  const database = new (loadDriver())(':memory:');
  const [exec, prepare, close] = [
    database.exec.bind(database),
    database.prepare.bind(database),
    database.close.bind(database),
  ];
  try {
    // With no room in memory, a table that was made there by mistake fails at once.
    exec(`PRAGMA busy_timeout = ${busyMilliseconds}; PRAGMA main.max_page_count = 1`);
    // An absolute path is never taken for a URL.
    prepare(`ATTACH ? AS ${SCHEMA}`).run([resolve(path)]);
  } catch (error) {
    close();
    throw error;
  }
  return Object.assign(database, {
    exec: (sql: string) => exec(qualified(sql)),
    prepare: (sql: string) => prepare(qualified(sql)),
    close: () => {
      if (!database.open) return;
      try {
        exec(`${database.inTransaction ? 'ROLLBACK;' : ''} DETACH ${SCHEMA}`);
      } catch {
        // A query that was left half read holds on to the file until it is collected.
      }
      close();
    },
  });
}
