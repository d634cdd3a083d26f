// Keeps a library's metric, codes and neighbourhoods up to date. Any step may be killed, or run by two processes at once.
import { range } from '../../../../base/arrays.js';
import { pickCodes, sliceCodes } from '../../../../learn/codes.js';
import { fitMetric } from '../../../../learn/fit-metric.js';
import { EMBEDDING_LENGTH, embed, type Metric } from '../../../../learn/metric.js';
import { findNeighbourhoods, MOST_NEIGHBOURHOODS } from '../../../../learn/neighbourhoods.js';
import type { Host } from '../../../../methods/method.js';
import { EMBEDDED_A_PAGE, METRIC_CANDIDATES } from '../../../../search/collection.js';
import { hashOf } from '../../../inputs/sources.js';
import { type Connection, inTransaction, valueFrom } from '../../transaction.js';
import { SEARCHABLE } from '../entries.js';
import { countShapes, forgetStaleShapes, holdsStaleMeshes, lastShape } from '../shapes.js';
import {
  bytesOf,
  codesAfter,
  forgetLearning,
  type Learning,
  RANKING_TABLES,
  readLearning,
  readMetric,
  readNeighbourhoods,
  type ShapeCodes,
  writeMetric,
  writeNeighbourhoods,
} from './tables.js';

/** So few shapes are quick to learn from, and a new kind among them would lie outside the old metric's axes. */
const ALWAYS_REFITTED = 500;
/** Others are refitted once this share of them has changed, which keeps the cost in proportion to the changes. */
const SMALL_REFIT_SHARE = 0.1;
const LARGE_REFIT_SHARE = 1;

/** The metric that the library's meshes give now, or none if it has none. It writes nothing. */
export async function fitLibraryMetric(database: Connection, host: Host): Promise<Metric | undefined> {
  const rows = database
    .prepare(`
      SELECT fingerprint FROM (
        SELECT min(rowid) AS chosen FROM meshes WHERE NOT missing GROUP BY hash ORDER BY hash LIMIT ${METRIC_CANDIDATES}
      ) CROSS JOIN meshes ON meshes.rowid = chosen WHERE recipe IN (?, ?)`)
    .all(SEARCHABLE) as { fingerprint: ArrayBuffer }[];
  const fingerprints = rows.map(({ fingerprint }) => new Int8Array(fingerprint));
  return rows.length > 0 ? fitMetric(fingerprints, host) : undefined;
}

function needsRefit(database: Connection, { fitted, changes, last }: Learning): boolean {
  const waiting = valueFrom(database, 'SELECT count(*) FROM shapes WHERE id > ? AND id NOT IN (SELECT id FROM codes)', [
    last,
  ]);
  const share = fitted > MOST_NEIGHBOURHOODS ? LARGE_REFIT_SHARE : SMALL_REFIT_SHARE;
  const allowed = fitted <= ALWAYS_REFITTED ? 0 : share * fitted;
  return changes + waiting - fitted > allowed || countShapes(database) < fitted / 2;
}

async function refit(database: Connection, host: Host): Promise<void> {
  forgetStaleShapes(database);
  const metric = await fitLibraryMetric(database, host);
  if (!metric) return inTransaction(database, () => forgetLearning(database));
  const name = await hashOf([metric.axes, metric.mixing].map(bytesOf));
  inTransaction(database, () => writeMetric(database, metric, { name, fitted: countShapes(database) }));
}

/** Gives the next page of shapes their codes. */
async function addCodes(database: Connection, learning: Learning, metric: Metric, host: Host): Promise<void> {
  const end = lastShape(database);
  const shapes = database
    .prepare(`
      SELECT id, (SELECT fingerprint FROM meshes WHERE hash = shapes.hash ORDER BY missing) AS fingerprint
      FROM shapes WHERE id > ? AND id NOT IN (SELECT id FROM codes) ORDER BY id LIMIT ${EMBEDDED_A_PAGE}`)
    .all([learning.last]) as { id: number; fingerprint: ArrayBuffer }[];
  const fingerprints = shapes.map(({ fingerprint }) => new Int8Array(fingerprint));
  const codes = await embed(metric, fingerprints, host);
  // One statement for all, since a call into the driver costs more than a row.
  const insert = database.prepare(`
    INSERT OR IGNORE INTO codes SELECT shapes.id, substr(?, 1 + json_each.key * ${EMBEDDING_LENGTH}, ${EMBEDDING_LENGTH})
    FROM json_each(?) CROSS JOIN shapes ON shapes.id = value`);
  inTransaction(database, () => {
    const now = readLearning(database);
    if (now?.name !== learning.name || now.last !== learning.last) return;
    const { changes: added } = insert.run([bytesOf(codes.data), JSON.stringify(shapes.map(({ id }) => id))]);
    const last = shapes[EMBEDDED_A_PAGE - 1]?.id ?? end;
    database.prepare('UPDATE learning SET changes = changes + ?, last = ?').run([added, last]);
  });
}

/** Which row each earlier one is now. A shape that was described again has left, and come anew. */
function movesBetween(before: ShapeCodes, now: ShapeCodes): number[] {
  const rows = new Map(now.ids.map((id, row) => [id, row]));
  const codeAt = ({ codes }: ShapeCodes, row: number) => bytesOf(sliceCodes(codes, [row, row + 1]).data);
  return before.ids.map((id, old) => {
    const row = rows.get(id);
    return row !== undefined && codeAt(before, old).equals(codeAt(now, row)) ? row : -1;
  });
}

async function followNeighbourhoods(database: Connection, { name, changes }: Learning, host: Host): Promise<void> {
  const [before, now] = [readNeighbourhoods(database), codesAfter(database, 0, MOST_NEIGHBOURHOODS)];
  const neighbourhoods = await findNeighbourhoods(
    pickCodes(now.codes, range(now.codes.rows), host.allocate),
    host,
    before && { neighbourhoods: before.neighbourhoods, moves: movesBetween(before, now) },
  );
  inTransaction(database, () => {
    if (readLearning(database)?.name === name) writeNeighbourhoods(database, { ...now, changes, neighbourhoods });
  });
}

export function isLarge(database: Connection): boolean {
  return valueFrom(database, `SELECT 1 FROM shapes LIMIT 1 OFFSET ${MOST_NEIGHBOURHOODS}`) === 1;
}

function lacksCodes(database: Connection, { last }: Learning): boolean {
  return last < lastShape(database);
}

function lacksNeighbourhoods(database: Connection, { changes }: Learning): boolean {
  return !isLarge(database) && valueFrom(database, 'SELECT changes FROM neighbourhoods') !== changes;
}

export function isBehind(database: Connection, learning: Learning): boolean {
  return lacksCodes(database, learning) || lacksNeighbourhoods(database, learning);
}

/** Takes up the shapes that have come and gone, under the metric that the library has. */
export async function catchUp(database: Connection, host: Host): Promise<void> {
  let loaded: { name: string; metric: Metric } | undefined;
  for (let learning = readLearning(database); learning; learning = readLearning(database)) {
    if (lacksCodes(database, learning)) {
      if (loaded?.name !== learning.name) loaded = { name: learning.name, metric: readMetric(database, host) };
      if (learning.changes < learning.fitted && learning.fitted > MOST_NEIGHBOURHOODS)
        host.onProgress?.({ stage: 'linking', done: learning.changes, total: learning.fitted });
      await addCodes(database, learning, loaded.metric, host);
    } else if (lacksNeighbourhoods(database, learning)) await followNeighbourhoods(database, learning, host);
    else return;
  }
}

/** Fits the metric if there is none or the library has changed much, and catches up. */
export async function learnLibrary(database: Connection, host: Host): Promise<void> {
  inTransaction(database, () => database.exec(RANKING_TABLES));
  const learning = readLearning(database);
  const refits = !learning || needsRefit(database, learning);
  // No shape may get its code from the fingerprint of another release.
  if (refits && holdsStaleMeshes(database)) return inTransaction(database, () => forgetLearning(database));
  if (refits) await refit(database, host);
  await catchUp(database, host);
}
