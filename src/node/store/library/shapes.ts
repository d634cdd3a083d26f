// A library's distinct contents, by the numbers that its neighbour graph knows them by.
import { type Connection, valueFrom } from '../transaction.js';
import { SEARCHABLE } from './entries.js';

export function countShapes(database: Connection): number {
  return valueFrom(database, 'SELECT count(*) FROM shapes');
}

export function lastShape(database: Connection): number {
  return valueFrom(database, 'SELECT max(id) FROM shapes');
}

export function shapeIds(database: Connection): number[] {
  return JSON.parse(valueFrom(database, 'SELECT json_group_array(id) FROM (SELECT id FROM shapes ORDER BY id)'));
}

/** Whether a mesh that is present has a fingerprint that cannot be searched. */
export function holdsStaleMeshes(database: Connection): boolean {
  return valueFrom(database, 'SELECT 1 FROM meshes WHERE recipe NOT IN (?, ?) AND NOT missing', SEARCHABLE) === 1;
}

/** Drops the shapes that have only such fingerprints. Each gets a new number when it is indexed again. */
export function forgetStaleShapes(database: Connection): void {
  database
    .prepare('DELETE FROM shapes WHERE NOT EXISTS (SELECT 1 FROM meshes WHERE hash = shapes.hash AND recipe IN (?, ?))')
    .run(SEARCHABLE);
}
