// A library as the input of another command.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isSkipped, MeshkindError, type Skipped, skipped } from '../../../base/errors.js';
import type { StoredDescription } from '../../../descriptors/descriptors.js';
import { hasMeshExtension } from '../../../formats/read.js';
import { UNIT_NAMES, type UnitName } from '../../../mesh/units.js';
import { isArchiveName } from '../../inputs/archives.js';
import { expandInput } from '../../inputs/expand.js';
import { fileKindOf } from '../../inputs/file-kinds.js';
import type { MeshItem } from '../../inputs/items.js';
import { Spool } from '../spool.js';
import { schemaOf, withLibrary } from './database.js';
import { countEntries, holdsParts, listEntries, RECIPE_KEY, shownPath } from './entries.js';
import { RealPaths } from './real-paths.js';

export interface LibraryMesh extends StoredDescription {
  path: string;
  label: string | null;
  hash: string;
  /** What its file was like when it was read, and how it was read. */
  stamp: string;
}

export interface LibrarySummary {
  schema: number;
  /** Meshes that are present, how many of those have a label, and how many labelled ones are missing. */
  meshes: number;
  labelled: number;
  missing: number;
  /** Whether it holds the parts of files. */
  parts: boolean;
  /** Of the meshes that are present, in order of label. */
  classes: { label: string; meshes: number }[];
}

interface Row extends Omit<LibraryMesh, 'extents' | 'values'> {
  given: string;
  recipe: string;
  extents: string;
  fingerprint: ArrayBuffer;
}

const PAGE_ROWS = 2048;

/** It asks SQLite, since closing the file in any other way would drop this process's locks on it. */
export async function isLibrary(input: unknown): Promise<boolean> {
  if (typeof input !== 'string' || hasMeshExtension(input) || isArchiveName(input)) return false;
  try {
    return statSync(input).isFile() && (await withLibrary(input, false, () => true));
  } catch (error) {
    if (error instanceof MeshkindError && error.code === 'NO_RUNTIME') return (await fileKindOf(input)) === 'library';
    return error instanceof MeshkindError && ['LIBRARY_TOO_NEW', 'LIBRARY_DAMAGED'].includes(error.code);
  }
}

export function summariseLibrary(library: string): Promise<LibrarySummary> {
  return withLibrary(library, false, (database) => ({
    schema: schemaOf(database),
    ...countEntries(database),
    parts: holdsParts(database),
    classes: database
      .prepare('SELECT label, count(*) AS meshes FROM meshes WHERE label NOT NULL AND NOT missing GROUP BY label')
      .all([]) as LibrarySummary['classes'],
  }));
}

/** The meshes that were present at the last `index`, in order of path, with whole fingerprints. It reads no mesh file. */
export function libraryMeshes(library: string, { labelledOnly = false } = {}): Promise<LibraryMesh[]> {
  return withLibrary(library, false, (database) => {
    const select = database.prepare(`
      SELECT path, given, label, hash, stamp, recipe, extents, fingerprint FROM meshes
      WHERE path > ? AND NOT missing ${labelledOnly ? 'AND label NOT NULL' : ''} ORDER BY path LIMIT ${PAGE_ROWS}`);
    const meshes: LibraryMesh[] = [];
    const spool = new Spool();
    const paths = new RealPaths();
    for (let rows = select.all(['']) as Row[]; rows.length > 0; rows = select.all([rows.at(-1)?.path]) as Row[]) {
      for (const row of rows) {
        if (row.recipe !== RECIPE_KEY)
          throw new MeshkindError(
            'LIBRARY_STALE',
            `${library} holds fingerprints of another version; index its folders again, which keeps its labels`,
          );
        const { label, hash, stamp } = row;
        const values = spool.keep(new Int8Array(row.fingerprint));
        meshes.push({ path: shownPath(row, paths), label, hash, stamp, extents: JSON.parse(row.extents), values });
      }
    }
    return meshes;
  });
}

/** The `units` that a file was indexed with, if any were given. */
export function unitsIn(stamp: string): UnitName | undefined {
  return UNIT_NAMES.find((name) => stamp.endsWith(` ${name}`));
}

/** How to read a library's mesh again, and the `units` that it was indexed with. Skipped if its file is gone. */
export async function itemOf({
  path,
  stamp,
}: Pick<LibraryMesh, 'path' | 'stamp'>): Promise<(MeshItem & { units?: UnitName }) | Skipped> {
  const [item] = await expandInput(path, 0);
  if (isSkipped(item)) return item;
  // On Windows a stored path has backslashes inside an archive too.
  if (resolve(item.path) !== resolve(path))
    return skipped(path, new MeshkindError('NOT_FOUND', 'it is no longer a file; index again'));
  return { ...item, path, units: unitsIn(stamp) ?? 'mm' };
}

/** The labelled meshes under a folder, by real path. A part's is `file#2`. */
export async function labelsUnder(library: string, folder: string): Promise<{ path: string; label: string }[]> {
  const paths = new RealPaths();
  const entries = await withLibrary(library, false, (database) => listEntries(database, paths.scopeOf([folder])));
  return entries.flatMap(({ path, label, missing }) =>
    label === null || missing ? [] : { path: paths.ofFile(path), label },
  );
}
