// From a file to a named result for each of its meshes, in Node and in browsers alike.

import { MeshkindError, type Skipped, skipped } from '../base/errors.js';
import { createMesh, type Mesh, type MeshArrays } from '../mesh/mesh.js';
import { distinctNames, type MeshName } from '../mesh/names.js';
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
  /** Of a file that was split, the name of each part, or ''. Of a whole one, the distinct names in it. */
  names: string[];
}

export type Named<Result> = ((Result & MeshName) | Skipped)[];

export function isSplit(item: Wanted, { parts }: ReadOptions): boolean {
  return item.part !== undefined || parts === true;
}

export async function workOn<Result>(
  item: Wanted,
  source: Source,
  options: ReadOptions,
  work: (mesh: Mesh) => Result,
): Promise<Outcome<Result>> {
  const { mesh, items, names, ...facts } = item.arrays
    ? { mesh: createMesh(item.arrays), format: 'arrays', items: [], names: [] }
    : await readSource(source);
  if (!isSplit(item, options)) return { ...facts, results: [work(mesh)], names: distinctNames(names ?? []) };
  const parts = splitParts(mesh, items, names);
  const results = parts.map((part) => {
    try {
      return work(part.mesh);
    } catch (error) {
      if (error instanceof MeshkindError) return { error: skipped('', error).error };
      throw error;
    }
  });
  return { ...facts, results, names: parts.map(({ name }) => name ?? '') };
}

export function named<Result extends object, Final>(
  item: Wanted,
  options: ReadOptions,
  { results, names }: Outcome<Result>,
  finish: (result: Result, part: number) => Final,
): Named<Final> {
  const { path, part } = item;
  if (part !== undefined && !results[part - 1])
    throw new MeshkindError('NOT_FOUND', `the file has parts 1 to ${results.length}; name one of them`);
  return (part === undefined ? results : [results[part - 1]]).map((result, index) => {
    const number = part ?? index + 1;
    const name = isSplit(item, options) && names[number - 1];
    return {
      path: options.parts && part === undefined ? `${path}#${number}` : path,
      ...(name && { name }),
      ...('error' in result ? result : finish(result, number)),
    };
  });
}

export function millimetresOf({ unit }: Pick<Reading, 'unit'>, { units = 'mm' }: ReadOptions): number {
  return unit ?? MILLIMETRES[units];
}
