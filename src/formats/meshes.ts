// From a file to a named result for each of its meshes, in Node and in browsers alike.

import { MeshkindError, type Skipped, skipped } from '../base/errors.js';
import { createMesh, type Mesh, type MeshArrays } from '../mesh/mesh.js';
import { splitParts } from '../mesh/parts.js';
import { MILLIMETRES, type UnitName } from '../mesh/units.js';
import { readSource } from './read.js';
import type { Reading, Source } from './source.js';

export interface ReadOptions {
  /** Treat each build item or separate body as a mesh of its own, named `file#1`, `file#2` and so on. */
  parts?: boolean;
  /** The unit of files that state none. Default: `mm`. */
  units?: UnitName;
}

/** A file or one of its parts, or triangles that stand for a file. */
interface Wanted {
  path: string;
  part?: number;
  arrays?: MeshArrays;
}

/** What `work` gave for each mesh of a file. */
export interface Outcome<Result> extends Pick<Reading, 'unit'> {
  format: string;
  results: (Result | Pick<Skipped, 'error'>)[];
}

export type Named<Result> = ((Result & { path: string }) | Skipped)[];

export function isSplit(item: Wanted, { parts }: ReadOptions): boolean {
  return item.part !== undefined || parts === true;
}

export async function workOn<Result>(
  item: Wanted,
  source: Source,
  options: ReadOptions,
  work: (mesh: Mesh) => Result,
): Promise<Outcome<Result>> {
  const { mesh, items, ...facts } = item.arrays
    ? { mesh: createMesh(item.arrays), format: 'arrays', items: [] }
    : await readSource(source);
  if (!isSplit(item, options)) return { ...facts, results: [work(mesh)] };
  const results = splitParts(mesh, items).map((part) => {
    try {
      return work(part);
    } catch (error) {
      if (error instanceof MeshkindError) return { error: skipped('', error).error };
      throw error;
    }
  });
  return { ...facts, results };
}

export function named<Result extends object, Final>(
  item: Wanted,
  options: ReadOptions,
  { results }: Outcome<Result>,
  finish: (result: Result, part: number) => Final,
): Named<Final> {
  const { path, part } = item;
  if (part !== undefined && !results[part - 1])
    throw new MeshkindError('NOT_FOUND', `the file has parts 1 to ${results.length}; name one of them`);
  return (part === undefined ? results : [results[part - 1]]).map((result, index) => ({
    path: options.parts && part === undefined ? `${path}#${index + 1}` : path,
    ...('error' in result ? result : finish(result, part ?? index + 1)),
  }));
}

export function millimetresOf({ unit }: Pick<Reading, 'unit'>, { units = 'mm' }: ReadOptions): number {
  return unit ?? MILLIMETRES[units];
}
