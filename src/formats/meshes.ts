// From a file to a named result for each of its meshes, in Node and in browsers alike.

import { MeshkindError, type Skipped, skipped } from '../base/errors.js';
import { createShape, isCloud, type ShapeArrays } from '../mesh/cloud.js';
import type { Mesh } from '../mesh/mesh.js';
import { distinctNames, type LocatedName, type ObjectLocation } from '../mesh/names.js';
import { splitParts } from '../mesh/parts.js';
import { MILLIMETRES, type UnitName } from '../mesh/units.js';
import { readSource } from './read.js';
import type { Reading, Source } from './source.js';

export interface ReadOptions {
  /** Treat each build item or separate body as a mesh of its own, named `file#1`, `file#2` and so on. */
  parts?: boolean;
  /** Remove the floor or table, and treat each object that is left as a mesh of its own, the largest as `file#1`. */
  scene?: boolean;
  /** The unit of files that state none. Default: `mm`. */
  units?: UnitName;
}

/** A file or one of its parts, or arrays that stand for a file. */
interface Wanted {
  path: string;
  part?: number;
  /** Whether `part` counts the objects of a scene. */
  inScene?: boolean;
  arrays?: ShapeArrays;
}

/** What `work` gave for each mesh of a file. */
export interface Outcome<Result> extends Pick<Reading, 'unit'> {
  format: string;
  results: (Result | Pick<Skipped, 'error'>)[];
  /** Of a file that was split, the name of each part, or ''. Of a whole one, the distinct names in it. */
  names: string[];
  /** For each result, whether its surface is incomplete. It is absent where none is. */
  gaps?: boolean[];
  /** Of a scene, where each object is. */
  locations?: ObjectLocation[];
}

export type Named<Result> = ((Result & LocatedName) | Skipped)[];

/** Whether the options make several meshes of each file. */
export function splitsFiles({ parts, scene }: ReadOptions): boolean {
  return Boolean(parts || scene);
}

export function isSplit(item: Wanted, options: ReadOptions): boolean {
  return item.part !== undefined || splitsFiles(options);
}

export function isScene(item: Wanted, { scene }: ReadOptions): boolean {
  return Boolean(item.inScene || scene);
}

/** An item that names one of a file's results alone: the one with this path, at this place from 0. */
export function itemOfResult<Item extends Wanted>(file: Item, path: string, place: number, options: ReadOptions): Item {
  if (!splitsFiles(options)) return file;
  return { ...file, path, part: file.part ?? place + 1, ...(options.scene && { inScene: true }) };
}

export async function workOn<Result>(
  item: Wanted,
  source: Source,
  options: ReadOptions,
  work: (mesh: Mesh) => Result,
): Promise<Outcome<Result>> {
  const { mesh, items, names, gaps, ...facts } = item.arrays
    ? { mesh: createShape(item.arrays), format: 'arrays', items: [], names: [], gaps: undefined }
    : await readSource(source);
  const hasGap = gaps?.includes(true);
  if (!isSplit(item, options))
    return { ...facts, results: [work(mesh)], names: distinctNames(names ?? []), ...(hasGap && { gaps: [true] }) };
  const objects = isScene(item, options) ? (await import('../points/scene/objects.js')).splitScene(mesh) : undefined;
  const parts: { mesh: Mesh; name?: string }[] =
    objects ?? (isCloud(mesh) ? [{ mesh }] : splitParts(mesh, items, names));
  const results = parts.map((part) => {
    try {
      return work(part.mesh);
    } catch (error) {
      if (error instanceof MeshkindError) return { error: skipped('', error).error };
      throw error;
    }
  });
  return {
    ...facts,
    results,
    names: parts.map(({ name }) => name ?? ''),
    ...(hasGap && { gaps: parts.map((_, part) => parts.length !== items?.length || gaps?.[part] === true) }),
    ...(objects && { locations: objects.map(({ location }) => location) }),
  };
}

export function named<Result extends object, Final>(
  item: Wanted,
  options: ReadOptions,
  { results, names, gaps, locations }: Outcome<Result>,
  finish: (result: Result, part: number) => Final,
): Named<Final> {
  const { path, part } = item;
  if (part !== undefined && !results[part - 1])
    throw new MeshkindError('NOT_FOUND', `the file has parts 1 to ${results.length}; name one of them`);
  return (part === undefined ? results : [results[part - 1]]).map((result, index) => {
    const number = part ?? index + 1;
    const name = isSplit(item, options) && names[number - 1];
    return {
      path: splitsFiles(options) && part === undefined ? `${path}#${number}` : path,
      ...(name && { name }),
      ...(gaps?.[number - 1] && { incomplete: true as const }),
      ...(locations && { location: locations[number - 1] }),
      ...('error' in result ? result : finish(result, number)),
    };
  });
}

/** What is missing may be just what tells two parts apart, so no relation is proved from such a mesh. */
export function checkComplete({ path, part = 1 }: Wanted, { gaps }: Pick<Outcome<unknown>, 'gaps'>): void {
  if (!gaps?.[part - 1]) return;
  throw new MeshkindError(
    'MALFORMED',
    `the surface of ${path} is incomplete, since Open CASCADE cannot tessellate one of its faces; export it as STL to compare it`,
  );
}

export function millimetresOf({ unit }: Pick<Reading, 'unit'>, { units = 'mm' }: ReadOptions): number {
  return unit ?? MILLIMETRES[units];
}
