// The work on one file. It runs in a child process, so that a reader that dies costs only its file.

import { MeshkindError, type Skipped } from '../base/errors.js';
import { type Description, describeMesh, type Recipe } from '../descriptors/descriptors.js';
import { formatHint, READER_VERSION, readSource } from '../formats/read.js';
import type { Reading, Source } from '../formats/source.js';
import { CLEANING_VERSION, cleanMesh } from '../mesh/clean.js';
import { inspectMesh, type MeshFacts } from '../mesh/inspect.js';
import { createMesh, type Mesh, type MeshArrays, type Vector } from '../mesh/mesh.js';
import { splitParts } from '../mesh/parts.js';
import { type Linear, transformMesh } from '../mesh/transform.js';
import { MILLIMETRES, type UnitName, unitName } from '../mesh/units.js';
import type { Cache } from './cache.js';
import { type MeshItem, skipped } from './inputs.js';
import { hashOf, openSource } from './sources.js';

export interface TaskItem extends MeshItem {
  /** Applied before cleaning. */
  transform?: Linear;
  /** What to align it with. */
  original?: MeshItem;
}

export interface ReadOptions {
  /** Treat each build item or separate body as a mesh of its own, named `file#1`, `file#2` and so on. */
  parts?: boolean;
  /** The unit of files that state none. Default: `mm`. */
  units?: UnitName;
}

export interface FileFacts {
  format: string;
  /** The unit of the file's lengths, and whether the file itself states it. */
  unit: string;
  unitStated: boolean;
}

/** What `work` gave for each mesh of a file. */
interface Outcome<Result> extends Pick<Reading, 'unit'> {
  format: string;
  results: (Result | Pick<Skipped, 'error'>)[];
}

export interface CacheEntry extends Outcome<Description> {
  /** The hash of each further file that was read. */
  siblings: [name: string, hash: string][];
}

type Named<Result> = ((Result & { path: string }) | Skipped)[];

function isSplit(item: MeshItem, { parts }: ReadOptions): boolean {
  return item.part !== undefined || parts === true;
}

async function workOn<Result>(
  item: MeshItem,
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

function named<Result extends object, Final>(
  item: MeshItem,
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

function millimetresOf({ unit }: Pick<Reading, 'unit'>, { units = 'mm' }: ReadOptions): number {
  return unit ?? MILLIMETRES[units];
}

export async function readItem(
  item: TaskItem,
  options: ReadOptions,
): Promise<Named<{ mesh: Mesh; format: string; millimetres: number }>> {
  const outcome = await workOn(item, await openSource(item), options, (mesh) => ({ mesh }));
  return named(item, options, outcome, ({ mesh }) => ({
    mesh,
    format: outcome.format,
    millimetres: millimetresOf(outcome, options),
  }));
}

export async function inspectItem(item: TaskItem, options: ReadOptions): Promise<Named<FileFacts & MeshFacts>> {
  const outcome = await workOn(item, await openSource(item), options, inspectMesh);
  const { format, unit } = outcome;
  return named(item, options, outcome, (facts) => ({
    format,
    unit: unit ? unitName(unit) : (options.units ?? 'mm'),
    unitStated: unit !== undefined,
    ...facts,
  }));
}

function arrayChunks({ positions, indices = [] }: MeshArrays): Uint8Array[] {
  return [Float64Array.of(positions.length), new Float64Array(positions), new Uint32Array(indices)].map(
    ({ buffer }) => new Uint8Array(buffer),
  );
}

async function hasSameSiblings({ siblings }: CacheEntry, { sibling }: Source): Promise<boolean> {
  for (const [name, hash] of siblings) if (!sibling || (await hashOf([await sibling(name)])) !== hash) return false;
  return true;
}

async function describeAfresh(
  item: TaskItem,
  source: Source,
  recipe: Recipe,
  options: ReadOptions,
): Promise<CacheEntry> {
  const siblings: CacheEntry['siblings'] = [];
  const open = source.sibling;
  const sibling: Source['sibling'] =
    open &&
    (async (name) => {
      const bytes = await open(name);
      siblings.push([name, await hashOf([bytes])]);
      return bytes;
    });
  const describe = (mesh: Mesh) =>
    describeMesh(cleanMesh(item.transform ? transformMesh(mesh, item.transform) : mesh), recipe);
  return { ...(await workOn(item, { ...source, sibling }, options, describe)), siblings };
}

export async function describeItem(
  item: TaskItem,
  recipe: Recipe,
  options: ReadOptions,
  cache?: Cache<CacheEntry>,
): Promise<Named<Description & { hash: string; cached: boolean }>> {
  const source = await openSource(item);
  const settings = [
    READER_VERSION,
    CLEANING_VERSION,
    formatHint(source.name),
    isSplit(item, options),
    recipe,
    item.transform,
  ];
  const content = await hashOf(item.arrays ? arrayChunks(item.arrays) : source.chunks());
  const key = cache && !item.arrays && (await hashOf([Buffer.from(JSON.stringify([settings, content]))]));
  const known = key ? cache.get(key) : undefined;
  const cached = known !== undefined && (await hasSameSiblings(known, source));
  const entry = cached ? known : await describeAfresh(item, source, recipe, options);
  if (key && !cached) cache.set(key, entry);
  const files = [content, ...entry.siblings.map(([, hash]) => hash)].join(' ');
  return named(item, options, entry, ({ values, extents }, part) => ({
    values,
    extents: extents.map((extent) => millimetresOf(entry, options) * extent) as Vector,
    hash: entry.results.length > 1 ? `${files}#${part}` : files,
    cached,
  }));
}
