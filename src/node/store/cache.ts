import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { makePrivate } from '../private-files.js';
import { connect } from './sqlite.js';
import { inTransaction } from './transaction.js';

export interface CacheOptions {
  folder: string;
  /** Past this size the entries that were used longest ago are dropped. */
  maxBytes: number;
  /** Whether to keep the machine's other users out of the folder. */
  isPrivate?: boolean;
}

const FILE_NAME = 'descriptors-1.sqlite';
const BUSY_MILLISECONDS = 5000;
const EVICTION_BATCH = 32;

/** `used` is apart from the values, so that a hit does not write its value again. */
const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INTEGER NOT NULL, value BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, used INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS uses_by_time ON uses (used);`;

function openCache(path: string) {
  const database = connect(path, BUSY_MILLISECONDS);
  try {
    database.exec(SCHEMA);
    return {
      database,
      select: database.prepare('SELECT checksum, value FROM entries WHERE key = ?'),
      insert: database.prepare('INSERT OR REPLACE INTO entries VALUES (?, ?, ?)'),
      touch: database.prepare('INSERT OR REPLACE INTO uses VALUES (?, ?)'),
      sizes: ['page_count', 'freelist_count', 'page_size'].map((name) => database.prepare(`PRAGMA ${name}`).raw()),
    };
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * A store that several processes share. Everything in it can be computed again, so no failure here fails a run:
 * a damaged entry is a miss, and a damaged file starts afresh.
 */
export class Cache<Value> {
  /** Why the cache last failed, if it did. */
  problem: string | undefined;
  private connection: ReturnType<typeof openCache> | undefined;
  /** What was used since the last flush, with its value if that is new. */
  private readonly pending = new Map<string, Value | undefined>();
  private readonly path: string;

  constructor(readonly options: CacheOptions) {
    this.path = join(options.folder, FILE_NAME);
  }

  get(key: string): Value | undefined {
    return this.attempt(({ select }) => {
      const row = select.get([key]) as { checksum: number; value: Buffer } | undefined;
      if (!row || crc32(row.value) !== row.checksum) return undefined;
      this.pending.set(key, undefined);
      return deserialize(row.value);
    });
  }

  /** The value is stored at the next `flush`. */
  set(key: string, value: Value): void {
    this.pending.set(key, value);
  }

  flush(): void {
    this.attempt(({ database, insert, touch, sizes }) => {
      const isFull = () => {
        const [pages, free, pageBytes] = sizes.map((pragma) => (pragma.get([]) as number[])[0]);
        return (pages - free) * pageBytes > this.options.maxBytes;
      };
      const oldest = `SELECT key FROM uses ORDER BY used, key LIMIT ${EVICTION_BATCH}`;
      const dropOldest = () => {
        database.exec(`DELETE FROM entries WHERE key IN (${oldest})`);
        return database.prepare(`DELETE FROM uses WHERE key IN (${oldest})`).run([]).changes;
      };
      inTransaction(database, () => {
        for (const [key, value] of this.pending) {
          const bytes = value && serialize(value);
          if (bytes) insert.run([key, crc32(bytes), bytes]);
          touch.run([key, Date.now()]);
        }
        while (isFull() && dropOldest() > 0);
      });
    });
    this.pending.clear();
  }

  close(): void {
    this.connection?.database.close();
    this.connection = undefined;
  }

  private attempt<T>(work: (connection: ReturnType<typeof openCache>) => T): T | undefined {
    try {
      if (!this.connection) {
        if (this.options.isPrivate) makePrivate(this.path);
        else mkdirSync(this.options.folder, { recursive: true });
        this.connection = openCache(this.path);
      }
      return work(this.connection);
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) this.discard();
      // Two processes that create the file together can collide; the next attempt finds it ready.
      else if (!code.startsWith('SQLITE_BUSY')) this.problem = message;
      return undefined;
    }
  }

  private discard(): void {
    try {
      this.close();
      for (const suffix of ['', '-wal', '-shm']) rmSync(this.path + suffix, { force: true });
    } catch (error) {
      this.problem = (error as Error).message;
    }
  }
}
