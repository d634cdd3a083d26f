// Each content's sketch, and an inverted index from a key to the sketches that have it.
import { cellKeys, type Sketch, unpackSketch } from '../../../descriptors/sketch.js';
import { type Connection, inTransaction } from '../transaction.js';

/** A posting is one integer, a key above a sketch's id: SQLite writes those fastest, and one key's are a range. */
export const ID_BITS = 31;

/** A sketch is `posted` once its keys are in `postings`. */
export const SKETCH_SCHEMA = `
  CREATE TABLE sketches (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, posted INTEGER NOT NULL DEFAULT 0, sketch BLOB NOT NULL);
  CREATE INDEX sketches_to_post ON sketches (id) WHERE NOT posted;
  CREATE TABLE postings (posting INTEGER PRIMARY KEY);`;

/** Postings are written in order, so the more at a time, the fewer times that each page is. */
const SKETCHES_A_TRANSACTION = 16_384;
const POSTINGS_A_STATEMENT = 65_536;

export interface SketchRow {
  id: number;
  hash: string;
  sketch: ArrayBuffer;
}

export function sketchIn({ sketch }: Pick<SketchRow, 'sketch'>): Sketch {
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
  for (const [index, { keys, components }] of sketches.entries()) {
    for (const key of [...keys, ...components.flatMap((measures) => cellKeys(measures))]) {
      words[at++] = (key << ID_BITS) | rows[index].id;
      words[at++] = key >>> (32 - ID_BITS);
    }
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
}
