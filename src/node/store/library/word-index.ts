// A full-text index of the meshes' names. It is made from the other tables, so it has no part in the schema's version.
import { isAbsolute } from 'node:path';
import { MeshkindError } from '../../../base/errors.js';
import { namesInPath, queryTerms, termsOf } from '../../../search/words.js';
import { type Connection, inTransaction, valueFrom } from '../transaction.js';

/** The terms are made here, so the tokenizer only has to cut at spaces. */
const COLUMNS = "label, file, parts, folders, tokenize = 'ascii'";
/** What a word counts for in each of those columns. */
const WEIGHTS = '8, 4, 2, 1';
const PAGE_ROWS = 8192;
const MOST_WORDS = 100;

/** SQL cannot make the terms, so a change only marks its row as stale. */
const markStale = (row: 'old' | 'new') =>
  `UPDATE word_rows SET stale = 1 WHERE path = ${row}.path;
   INSERT INTO word_rows (path) SELECT ${row}.path WHERE NOT EXISTS (SELECT 1 FROM word_rows WHERE path = ${row}.path);`;

const SCHEMA = `
  CREATE VIRTUAL TABLE words USING fts5(${COLUMNS});
  CREATE TABLE word_rows (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stale INTEGER NOT NULL DEFAULT 1);
  CREATE INDEX stale_word_rows ON word_rows (id) WHERE stale;
  CREATE TABLE word_root AS SELECT '' AS root;
  INSERT INTO word_rows (path) SELECT path FROM meshes;
  CREATE TRIGGER words_added AFTER INSERT ON meshes BEGIN ${markStale('new')} END;
  CREATE TRIGGER words_removed AFTER DELETE ON meshes BEGIN ${markStale('old')} END;
  CREATE TRIGGER words_changed AFTER UPDATE OF path, given, label ON meshes BEGIN ${markStale('old')} ${markStale('new')} END;`;

export interface NamesRow {
  path: string;
  given: string;
  label: string | null;
  name: string | null;
  /** A JSON array. */
  partNames: string | null;
}

type NumberedRow = NamesRow & { id: number };

export interface WordMatch {
  key: string;
  weight: number;
}

function hasTable(database: Connection, name: string): boolean {
  return valueFrom(database, 'SELECT 1 FROM sqlite_schema WHERE name = ?', [name]) === 1;
}

/** SQL for the present meshes as `NamesRow`s. A library that an earlier release wrote has no names of parts. */
export function namesTable(database: Connection): string {
  return hasTable(database, 'details')
    ? '(SELECT path, given, label, name, partNames FROM meshes LEFT JOIN details USING (path) WHERE NOT missing)'
    : '(SELECT path, given, label, NULL AS name, NULL AS partNames FROM meshes WHERE NOT missing)';
}

/** The folders above the one that holds all the meshes. Their names say where the library is, not what is in it. */
function rootOf(database: Connection): string {
  const ends =
    "SELECT ifnull((SELECT min(path) FROM meshes), '') AS first, ifnull((SELECT max(path) FROM meshes), '') AS last";
  const [{ first, last }] = database.prepare(ends).all([]) as { first: string; last: string }[];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  return /^(.*[/\\])[^/\\]*[/\\]/s.exec(first.slice(0, shared))?.[1] ?? '';
}

function columnsOf({ path, given, label, name, partNames }: NamesRow, root: string): string[] {
  const folders = namesInPath(path.slice(root.length));
  const file = folders.splice(-1);
  // A link to a folder has a name of its own.
  if (!isAbsolute(given)) folders.push(...namesInPath(given).slice(0, -1));
  const parts: string[] = [name ?? '', ...JSON.parse(partNames ?? '[]')];
  return [[label ?? ''], file, parts, folders].map((names) => [...new Set(names.flatMap(termsOf))].join(' '));
}

/** One statement for all, since a call into the driver costs more than a row. */
function insertWords(database: Connection, table: string, rows: NumberedRow[], root: string): void {
  database
    .prepare(`INSERT INTO ${table} (rowid, label, file, parts, folders)
      SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)`)
    .run([JSON.stringify(rows.map((row) => [row.id, ...columnsOf(row, root)]))]);
}

/** Makes the index, or brings it up to date. A search is right without this, but slower. */
export function updateWords(database: Connection): void {
  const updatePage = () => {
    if (!hasTable(database, 'words')) database.exec(SCHEMA);
    const root = rootOf(database);
    if (database.prepare('UPDATE word_root SET root = ?1 WHERE root != ?1').run([root]).changes > 0)
      database.exec('UPDATE word_rows SET stale = 1');
    const stale = database.prepare(`SELECT id FROM word_rows WHERE stale ORDER BY id LIMIT ${PAGE_ROWS}`).all([]);
    const ids = JSON.stringify((stale as { id: number }[]).map(({ id }) => id));
    const page = '(SELECT value FROM json_each(?))';
    database.prepare(`DELETE FROM words WHERE rowid IN ${page}`).run([ids]);
    database.prepare(`DELETE FROM word_rows WHERE id IN ${page} AND path NOT IN (SELECT path FROM meshes)`).run([ids]);
    database.prepare(`UPDATE word_rows SET stale = 0 WHERE id IN ${page}`).run([ids]);
    const select = `SELECT * FROM word_rows CROSS JOIN ${namesTable(database)} USING (path) WHERE id IN ${page}`;
    insertWords(database, 'words', database.prepare(select).all([ids]) as NumberedRow[], root);
    return stale.length;
  };
  while (inTransaction(database, updatePage) === PAGE_ROWS);
}

/** Finds meshes by name, and writes nothing to the library. What its index lacks goes in a temporary one. */
export class WordIndex {
  /** The state of the library that the temporary index is of. */
  private version: number | undefined;

  constructor(private readonly database: Connection) {}

  /** The best `top` of the meshes that have every word of `query`, by their rows' paths. A greater weight is better. */
  find(query: string, top: number, filter?: { sql: string; parameters: unknown[] }): WordMatch[] {
    // Terms hold only letters and digits, and are quoted, so nothing that a user types is taken for syntax.
    const match = queryTerms(query).map((terms) => `(${terms.map((term) => `"${term}"`).join(' OR ')})`);
    if (match.length === 0)
      throw new MeshkindError('BAD_OPTION', 'there is no word to search for; give letters or digits');
    if (match.length > MOST_WORDS)
      throw new MeshkindError('BAD_OPTION', `a search takes up to ${MOST_WORDS} words, not ${match.length}`);
    const { sql, parameters } = this.matching(match.join(' AND '), true);
    const passes = filter ? `WHERE EXISTS (SELECT 1 FROM meshes WHERE path = key AND (${filter.sql}))` : '';
    return this.database
      .prepare(`SELECT key, weight FROM (${sql}) ${passes} ORDER BY weight DESC, key LIMIT ?`)
      .all([...parameters, ...(filter?.parameters ?? []), top]) as WordMatch[];
  }

  /** How many meshes have a term outside their folders' names, up to `limit`. */
  count(term: string, limit: number): number {
    const { sql, parameters } = this.matching(`{label file parts}: "${term}"`, false);
    return valueFrom(this.database, `SELECT count(*) FROM (${sql} LIMIT ?)`, [...parameters, limit]);
  }

  private matching(expression: string, isWeighed: boolean): { sql: string; parameters: string[] } {
    const isIndexed = hasTable(this.database, 'words');
    this.catchUp(isIndexed);
    const selectFrom = (words: string, rows: string) => `
      SELECT path AS key, ${isWeighed ? `-bm25(${words}, ${WEIGHTS})` : 1} AS weight
      FROM ${words} CROSS JOIN ${rows} ON id = ${words}.rowid WHERE ${words} MATCH ?`;
    const selects = [selectFrom('late_words', 'late_rows')];
    if (isIndexed) selects.push(`${selectFrom('words', 'word_rows')} AND NOT stale`);
    return { sql: selects.join(' UNION ALL '), parameters: selects.map(() => expression) };
  }

  private catchUp(isIndexed: boolean): void {
    const { database } = this;
    const version = (database.prepare('PRAGMA data_version').get([]) as { data_version: number }).data_version;
    if (version === this.version) return;
    database.exec(`
      DROP TABLE IF EXISTS late_words; DROP TABLE IF EXISTS late_rows;
      CREATE VIRTUAL TABLE temp.late_words USING fts5(${COLUMNS});
      CREATE TEMP TABLE late_rows (id INTEGER PRIMARY KEY, path TEXT);
      INSERT INTO late_rows (path) SELECT path FROM ${isIndexed ? 'word_rows WHERE stale' : 'meshes'};`);
    const page = database.prepare(
      `SELECT * FROM late_rows CROSS JOIN ${namesTable(database)} USING (path) WHERE id > ?1 AND id <= ?1 + ${PAGE_ROWS}`,
    );
    const [root, count] = [rootOf(database), valueFrom(database, 'SELECT count(*) FROM late_rows')];
    for (let start = 0; start < count; start += PAGE_ROWS)
      insertWords(database, 'late_words', page.all([start]) as NumberedRow[], root);
    this.version = version;
  }
}
