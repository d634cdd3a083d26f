// Each content's sketch, and an inverted index from a key to the sketches that have it.
import { cellKey, type Sketch, unpackSketch } from '../../../descriptors/sketch.js';
import { type Connection, inTransaction, valueFrom } from '../transaction.js';

/** A posting is one integer, a key above a sketch's id: SQLite writes those fastest, and one key's are a range. */
const ID_BITS = 31;

/** A sketch is `posted` once its keys are in `postings`. `sketching` counts the meshes that had none at the last update. */
export const SKETCH_SCHEMA = `
  CREATE TABLE sketches (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, posted INTEGER NOT NULL DEFAULT 0, sketch BLOB NOT NULL);
  CREATE INDEX sketches_to_post ON sketches (id) WHERE NOT posted;
  CREATE TABLE postings (posting INTEGER PRIMARY KEY);
  CREATE TABLE sketching AS SELECT count(*) AS lacking FROM meshes WHERE NOT missing;`;

/** Postings are written in order, so the more at a time, the fewer times that each page is. */
const SKETCHES_A_TRANSACTION = 16_384;
const POSTINGS_A_STATEMENT = 65_536;

interface SketchRow {
  id: number;
  hash: string;
  sketch: ArrayBuffer;
}

function sketchIn({ sketch }: Pick<SketchRow, 'sketch'>): Sketch {
  return unpackSketch(new Uint32Array(sketch));
}

/** Call it inside the transaction that stores these meshes. */
export function storeSketches(database: Connection, meshes: { hash: string; sketch: Uint32Array }[]): void {
  const insert = database.prepare('INSERT OR IGNORE INTO sketches (hash, sketch) VALUES (?, ?)');
  for (const { hash, sketch } of meshes)
    insert.run([hash, Buffer.from(sketch.buffer, sketch.byteOffset, sketch.byteLength)]);
}

/** Runs `statement` on the rows' postings, in order, as JSON arrays. */
function forPostings(database: Connection, rows: SketchRow[], statement: string): void {
  const sketches = rows.map(sketchIn);
  const postings = new BigUint64Array(
    sketches.reduce((total, { keys, components }) => total + keys.length + components.length, 0),
  );
  const words = new Uint32Array(postings.buffer);
  let at = 0;
  const add = (key: number, id: number) => {
    words[at++] = (key << ID_BITS) | id;
    words[at++] = key >>> (32 - ID_BITS);
  };
  for (const [index, { keys, components }] of sketches.entries()) {
    for (let place = 0; place < keys.length; place++) add(keys[place], rows[index].id);
    for (const measures of components) add(cellKey(measures), rows[index].id);
  }
  postings.sort();
  const prepared = database.prepare(statement);
  for (let start = 0; start < postings.length; start += POSTINGS_A_STATEMENT)
    prepared.run([`[${postings.subarray(start, start + POSTINGS_A_STATEMENT).join()}]`]);
}

/** Takes the sketches that meet a condition, a transaction's worth at a time. `settle` must make it false of each. */
function inTurns(database: Connection, condition: string, work: { onPostings: string; settle: string }): void {
  const select = database.prepare(`SELECT id, sketch FROM sketches WHERE ${condition} LIMIT ${SKETCHES_A_TRANSACTION}`);
  const settle = database.prepare(`${work.settle} WHERE id IN (SELECT value FROM json_each(?))`);
  const takeTurn = () => {
    const rows = select.all([]) as SketchRow[];
    forPostings(database, rows, work.onPostings);
    settle.run([JSON.stringify(rows.map(({ id }) => id))]);
    return rows.length;
  };
  while (inTransaction(database, takeTurn) === SKETCHES_A_TRANSACTION);
}

/** Drops the sketches that no row has any longer, and posts the new ones. */
export function indexSketches(database: Connection): void {
  inTurns(
    database,
    'id IN (SELECT id FROM sketches WHERE NOT EXISTS (SELECT 1 FROM meshes WHERE meshes.hash = sketches.hash))',
    {
      onPostings: 'DELETE FROM postings WHERE posting IN (SELECT value FROM json_each(?))',
      settle: 'DELETE FROM sketches',
    },
  );
  inTurns(database, 'NOT posted', {
    onPostings: 'INSERT OR IGNORE INTO postings SELECT value FROM json_each(?)',
    settle: 'UPDATE sketches SET posted = 1',
  });
  const lacking = 'SELECT count(*) FROM meshes WHERE NOT missing AND hash NOT IN (SELECT hash FROM sketches)';
  database.prepare('UPDATE sketching SET lacking = ?1 WHERE lacking != ?1').run([valueFrom(database, lacking)]);
}

/** Whether a search for containment reaches all of a library's meshes, some or none, as after an older release's `index`. */
export function sketchedShare(database: Connection): 'all' | 'some' | 'none' {
  if (!valueFrom(database, "SELECT 1 FROM sqlite_schema WHERE name = 'sketching'")) return 'none';
  if (!valueFrom(database, 'SELECT lacking OR EXISTS (SELECT 1 FROM sketches WHERE NOT posted) FROM sketching'))
    return 'all';
  return valueFrom(database, 'SELECT 1 FROM postings LIMIT 1') ? 'some' : 'none';
}

/** For each key, the ids of the first `limit` sketches that have it. */
export function postingsOf(database: Connection, keys: number[], limit: number): number[][] {
  const lastId = 2 ** ID_BITS - 1;
  const ids = `SELECT posting & ${lastId} AS id FROM postings WHERE posting BETWEEN value << ${ID_BITS} AND (value << ${ID_BITS}) + ${lastId} LIMIT ${limit}`;
  const lists = `SELECT json_group_array(json((SELECT json_group_array(id) FROM (${ids})))) FROM json_each(?)`;
  return JSON.parse(valueFrom(database, lists, [JSON.stringify(keys)]));
}

export function sketchesWithIds(database: Connection, ids: number[]): { id: number; hash: string; sketch: Sketch }[] {
  const rows = database
    .prepare('SELECT id, hash, sketch FROM sketches WHERE id IN (SELECT value FROM json_each(?))')
    .all([JSON.stringify(ids)]) as SketchRow[];
  return rows.map((row) => ({ ...row, sketch: sketchIn(row) }));
}

/** About how many there are. */
export function lastSketch(database: Connection): number {
  return valueFrom(database, 'SELECT max(id) FROM sketches') ?? 0;
}
