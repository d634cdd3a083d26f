// What a library can say of a mesh that a search has found.

import type { Vector } from '../../../mesh/mesh.js';
import type { Connection } from '../transaction.js';
import { isUpToDate } from './database.js';
import type { Details } from './entry.js';

export interface DetailsRow {
  name: string | null;
  /** As JSON. */
  dimensions: string | null;
}

/** The files' own numbers have about seven digits. */
const DIGITS = 6;

export function detailsIn(row: DetailsRow | undefined): Details {
  const sides: number[] | null = JSON.parse(row?.dimensions ?? 'null');
  return {
    ...(row?.name && { name: row.name }),
    dimensions: sides && (sides.map((side) => Number(side.toPrecision(DIGITS))) as Vector),
  };
}

/** For meshes by the library's own paths. */
export function detailsOf(database: Connection, keys: string[]): Details[] {
  if (!isUpToDate(database)) return keys.map(() => detailsIn(undefined));
  const select = database.prepare('SELECT name, dimensions FROM details WHERE path = ?');
  return keys.map((key) => detailsIn(select.all([key])[0] as DetailsRow | undefined));
}
