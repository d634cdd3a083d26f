// What a library has learned. All of it follows from the fingerprints, so the tables are made when first needed.
import type { Executor } from '../../../../base/executor.js';
import type { Codes } from '../../../../learn/codes.js';
import { embeddedCodes, type Metric } from '../../../../learn/metric.js';
import type { Neighbourhoods } from '../../../../learn/neighbourhoods.js';
import { type Connection, valueFrom } from '../../transaction.js';

/** Raise this when a stored metric would give other codes. A library then learns anew at its next `index`. */
const METRIC_VERSION = 1;

/**
 * `codes` has each shape's embedding, and `neighbourhoods` those of a small library, in one row. `learning` is apart
 * from `metric` because SQLite writes a whole row to change a part of it.
 */
export const RANKING_TABLES = `
  CREATE TABLE IF NOT EXISTS metric (centre BLOB NOT NULL, axes BLOB NOT NULL, mixing BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS learning (
    version INTEGER NOT NULL, name TEXT NOT NULL, fitted INTEGER NOT NULL, changes INTEGER NOT NULL, last INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS codes (id INTEGER PRIMARY KEY, code BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS neighbourhoods (
    changes INTEGER NOT NULL, ids TEXT NOT NULL, codes BLOB NOT NULL, leaders BLOB NOT NULL, rows BLOB NOT NULL, distances BLOB NOT NULL
  );
  CREATE TRIGGER IF NOT EXISTS shape_removed AFTER DELETE ON shapes BEGIN
    DELETE FROM codes WHERE id = old.id;
    UPDATE learning SET changes = changes + 1;
  END;
  CREATE TRIGGER IF NOT EXISTS shape_described AFTER UPDATE OF fingerprint ON meshes
  WHEN new.hash = old.hash AND new.fingerprint != old.fingerprint BEGIN
    DELETE FROM codes WHERE id = (SELECT id FROM shapes WHERE hash = new.hash);
    UPDATE learning SET last = min(last, ifnull((SELECT id - 1 FROM shapes WHERE hash = new.hash), last));
  END;`;

export interface Learning {
  /** Tells this metric from any other. */
  name: string;
  /** How many shapes there were when it was fitted. */
  fitted: number;
  /** How many codes have been added or removed since, the first `fitted` included. */
  changes: number;
  /** Every shape up to this number has its code. */
  last: number;
}

export interface ShapeCodes {
  ids: number[];
  codes: Codes;
}

export interface StoredNeighbourhoods extends ShapeCodes, Pick<Learning, 'changes'> {
  neighbourhoods: Neighbourhoods;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Undefined until this version has indexed the library. */
export function readLearning(database: Connection): Learning | undefined {
  if (!valueFrom(database, "SELECT 1 FROM sqlite_schema WHERE name = 'learning'")) return undefined;
  return database.prepare('SELECT * FROM learning WHERE version = ?').all([METRIC_VERSION])[0] as Learning | undefined;
}

/** The axes are put in memory that tasks share. */
export function readMetric(database: Connection, { allocate }: Executor): Metric {
  const [row] = database.prepare('SELECT * FROM metric').all([]) as Record<keyof Metric, ArrayBuffer>[];
  const axes = new Int8Array(allocate(row.axes.byteLength));
  axes.set(new Int8Array(row.axes));
  return { centre: new Int8Array(row.centre), axes, mixing: new Float32Array(row.mixing) };
}

export function forgetLearning(database: Connection): void {
  database.exec('DELETE FROM metric; DELETE FROM learning; DELETE FROM codes; DELETE FROM neighbourhoods;');
}

export function writeMetric(database: Connection, metric: Metric, { name, fitted }: Pick<Learning, 'name' | 'fitted'>) {
  forgetLearning(database);
  database.prepare('INSERT INTO metric VALUES (?, ?, ?)').run([metric.centre, metric.axes, metric.mixing].map(bytesOf));
  database.prepare('INSERT INTO learning VALUES (?, ?, ?, 0, 0)').run([METRIC_VERSION, name, fitted]);
}

/** `selection` gives `id` and `code`. They are joined in SQL, since the driver is slow to hand over a row. */
function selectCodes(database: Connection, selection: string, parameters: unknown[]): ShapeCodes {
  const [{ ids, codes }] = database
    .prepare(`SELECT json_group_array(id) AS ids, CAST(group_concat(code, '') AS BLOB) AS codes FROM (${selection})`)
    .all(parameters) as { ids: string; codes: ArrayBuffer | null }[];
  return { ids: JSON.parse(ids), codes: embeddedCodes(new Int8Array(codes ?? new ArrayBuffer(0))) };
}

export function codesAfter(database: Connection, id: number, count: number): ShapeCodes {
  return selectCodes(database, 'SELECT id, code FROM codes WHERE id > ? ORDER BY id LIMIT ?', [id, count]);
}

/** Shapes that have gone are left out. */
export function codesWithIds(database: Connection, ids: number[]): ShapeCodes {
  return selectCodes(database, 'SELECT id, code FROM codes WHERE id IN (SELECT value FROM json_each(?))', [
    JSON.stringify(ids),
  ]);
}

export function readNeighbourhoods(database: Connection): StoredNeighbourhoods | undefined {
  type Row = { changes: number; ids: string } & Record<'codes' | keyof Neighbourhoods, ArrayBuffer>;
  const [row] = database.prepare('SELECT * FROM neighbourhoods').all([]) as Row[];
  return (
    row && {
      changes: row.changes,
      ids: JSON.parse(row.ids),
      codes: embeddedCodes(new Int8Array(row.codes)),
      neighbourhoods: {
        leaders: new Int32Array(row.leaders),
        rows: new Int32Array(row.rows),
        distances: new Float32Array(row.distances),
      },
    }
  );
}

export function writeNeighbourhoods(database: Connection, stored: StoredNeighbourhoods): void {
  const { leaders, rows, distances } = stored.neighbourhoods;
  database
    .prepare(
      'REPLACE INTO neighbourhoods (rowid, changes, ids, codes, leaders, rows, distances) VALUES (1, ?, ?, ?, ?, ?, ?)',
    )
    .run([stored.changes, JSON.stringify(stored.ids), ...[stored.codes.data, leaders, rows, distances].map(bytesOf)]);
}
