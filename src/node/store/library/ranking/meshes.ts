// From ranked shapes to the meshes that have them and pass a filter.
import { MeshkindError } from '../../../../base/errors.js';
import type { Codes } from '../../../../learn/codes.js';
import { searchCodes, shapeSimilarities } from '../../../../search/similarity.js';
import { type Connection, valueFrom } from '../../transaction.js';
import { SEARCHABLE, type Stored, shownPath } from '../entries.js';
import { RealPaths } from '../real-paths.js';

/** A condition on the table `meshes`, with plain `?` marks. */
export interface MeshFilter {
  sql: string;
  parameters: unknown[];
}

export interface RankQuery {
  /** One mesh, or up to about a hundred whose like is wanted. */
  fingerprints: Int8Array[];
  /** It applies before the best hits are cut. */
  filter?: MeshFilter;
}

export interface FoundMesh extends Stored {
  /** Its path as the library has it. */
  key: string;
  file: string;
  hash: string;
  stamp: string;
  fingerprint: Int8Array;
}

export interface RankedMesh extends FoundMesh {
  score: number;
  /** To the nearest of the query's meshes. */
  similarity: number;
}

export interface RankedMeshes {
  hits: RankedMesh[];
  /** Meshes that missed the cut but are among the very nearest, so that only a proof can tell that they are no copies. */
  lookAlikes: RankedMesh[];
}

export const LOOK_ALIKES = 12;
export const ANY_MESH: MeshFilter = { sql: 'TRUE', parameters: [] };
/** Each round of looking up shapes takes this many times more. */
const WIDENING = 4;
const PAGE_ROWS = 1536;

const COLUMNS = 'path, given, file, hash, stamp, label, extents, recipe, fingerprint';
type Row = Record<'path' | 'given' | 'file' | 'hash' | 'stamp' | 'extents' | 'recipe', string> & {
  label: string | null;
  fingerprint: ArrayBuffer;
};

function meshOf(row: Row, paths?: RealPaths): FoundMesh {
  if (!SEARCHABLE.includes(row.recipe))
    throw new MeshkindError(
      'LIBRARY_STALE',
      'the library holds fingerprints of another version; index its folders again, which keeps its labels',
    );
  const { path: key, file, hash, stamp, label } = row;
  const fingerprint = new Int8Array(row.fingerprint);
  return { path: shownPath(row, paths), key, file, hash, stamp, label, extents: JSON.parse(row.extents), fingerprint };
}

/** The meshes that are present, a page at a time in order of path. */
export function* meshPages(database: Connection): Generator<FoundMesh[]> {
  const select = database.prepare(
    `SELECT ${COLUMNS} FROM meshes WHERE path > ? AND NOT missing ORDER BY path LIMIT ${PAGE_ROWS}`,
  );
  const after = (path: string) => select.all([path]) as Row[];
  const paths = new RealPaths();
  for (let rows = after(''); rows.length > 0; rows = after(rows[rows.length - 1].path))
    yield rows.map((row) => meshOf(row, paths));
}

/** The keys of a page's meshes that pass. */
export function keysPassing(database: Connection, page: FoundMesh[], { sql, parameters } = ANY_MESH): Set<string> {
  const query = `SELECT json_group_array(path) FROM meshes WHERE path BETWEEN ? AND ? AND (${sql})`;
  return new Set(JSON.parse(valueFrom(database, query, [page[0].key, page[page.length - 1].key, ...parameters])));
}

/** The first `count` meshes that pass, in the order of their shapes in `ids` and then by path, each with that `place`. */
export function meshesOfShapes(
  database: Connection,
  ids: number[],
  count: number,
  { sql, parameters } = ANY_MESH,
): { mesh: FoundMesh; place: number }[] {
  // Only numbers are sorted, since one shape may have thousands of files.
  const select = database.prepare(`
    SELECT place, ${COLUMNS} FROM (
      SELECT place, meshes.rowid AS chosen
      FROM (SELECT json_each.key AS place, hash AS wanted FROM json_each(?) CROSS JOIN shapes ON shapes.id = value)
      CROSS JOIN meshes ON hash = wanted WHERE NOT missing AND (${sql}) ORDER BY place, path LIMIT ?
    ) CROSS JOIN meshes ON meshes.rowid = chosen ORDER BY place, path`);
  const found = [];
  for (let start = 0, size = count + 1; start < ids.length && found.length < count; start += size, size *= WIDENING) {
    const part = JSON.stringify(ids.slice(start, start + size));
    for (const row of select.all([part, ...parameters, count - found.length]) as (Row & { place: number })[])
      found.push({ mesh: meshOf(row), place: start + row.place });
  }
  return found;
}

/** The shapes that some mesh has which passes. */
export function shapesPassing(database: Connection, { sql, parameters }: MeshFilter): number[] {
  const passing = `SELECT hash FROM meshes WHERE NOT missing AND (${sql})`;
  return JSON.parse(
    valueFrom(database, `SELECT json_group_array(id) FROM shapes WHERE hash IN (${passing})`, parameters),
  );
}

export function searchCodesOf(meshes: { fingerprint: Int8Array }[]): Codes {
  return searchCodes(meshes.map(({ fingerprint }) => fingerprint));
}

/** Each row's greatest similarity to any of the query's meshes. */
export function similaritiesTo({ fingerprints }: RankQuery, codes: Codes): Float32Array {
  const { data, rows, columns } = shapeSimilarities(searchCodes(fingerprints), codes);
  for (let at = columns; at < rows * columns; at++) data[at % columns] = Math.max(data[at % columns], data[at]);
  return data.subarray(0, columns);
}

/** Those of the numbered shapes that some present mesh has. */
export function storedShapes(database: Connection, ids: number[]): { id: number; fingerprint: Int8Array }[] {
  const rows = database
    .prepare(`
      SELECT shapes.id, fingerprint FROM json_each(?) JOIN shapes ON shapes.id = value
      JOIN meshes ON meshes.rowid = (SELECT rowid FROM meshes WHERE hash = shapes.hash AND missing = 0)`)
    .all([JSON.stringify(ids)]) as { id: number; fingerprint: ArrayBuffer }[];
  return rows.map(({ id, fingerprint }) => ({ id, fingerprint: new Int8Array(fingerprint) }));
}
