// The work on one file. It runs in a child process, so that a reader that dies costs only its file.

import { MeshkindError } from '../base/errors.js';
import { type Description, describeMesh, type Recipe, scaledDescription } from '../descriptors/descriptors.js';
import {
  isSplit,
  millimetresOf,
  type Named,
  named,
  type Outcome,
  type ReadOptions,
  workOn,
} from '../formats/meshes.js';
import { formatHint, READER_VERSION } from '../formats/read.js';
import type { Source } from '../formats/source.js';
import { CLEANING_VERSION, cleanMesh } from '../mesh/clean.js';
import { inspectMesh, type MeshFacts } from '../mesh/inspect.js';
import type { Mesh, MeshArrays } from '../mesh/mesh.js';
import { type Linear, transformMesh } from '../mesh/transform.js';
import { unitName } from '../mesh/units.js';
import type { Cache } from './cache.js';
import type { MeshItem } from './inputs.js';
import { hashOf, openSource, sourceName } from './sources.js';

export type { ReadOptions };

export interface TaskItem extends MeshItem {
  /** Applied before cleaning. */
  transform?: Linear;
  /** What to align it with. */
  original?: MeshItem;
}

export interface FileFacts {
  format: string;
  /** The unit of the file's lengths, and whether the file itself states it. */
  unit: string;
  unitStated: boolean;
}

export type Descriptions = Named<Description & { hash: string; cached: boolean }>;

export interface CacheEntry extends Outcome<Description> {
  /** The hash of each further file that was read. */
  siblings: [name: string, hash: string][];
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

/** The one mesh that an item names. */
export async function readWhole(item: MeshItem, { units }: ReadOptions) {
  const [result] = await readItem(item, { units });
  if ('error' in result) throw new MeshkindError(result.error.code, result.error.message);
  return result;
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

export async function hasSameSiblings(
  { siblings }: CacheEntry,
  { sibling }: Pick<Source, 'sibling'>,
): Promise<boolean> {
  for (const [name, hash] of siblings) if (!sibling || (await hashOf([await sibling(name)])) !== hash) return false;
  return true;
}

export async function describeAfresh(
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

/** What a file's description is cached under. `content` is the hash of its bytes. */
export function cacheKey(item: TaskItem, recipe: Recipe, options: ReadOptions, content: string): Promise<string> {
  const settings = [
    READER_VERSION,
    CLEANING_VERSION,
    formatHint(sourceName(item)),
    isSplit(item, options),
    recipe,
    item.transform,
  ];
  return hashOf([Buffer.from(JSON.stringify([settings, content]))]);
}

export function descriptionsIn(
  item: MeshItem,
  options: ReadOptions,
  { content, entry, cached }: { content: string; entry: CacheEntry; cached: boolean },
): Descriptions {
  const files = [content, ...entry.siblings.map(([, hash]) => hash)].join(' ');
  return named(item, options, entry, (description, part) => ({
    ...scaledDescription(description, millimetresOf(entry, options)),
    hash: entry.results.length > 1 ? `${files}#${part}` : files,
    cached,
  }));
}

export async function describeItem(
  item: TaskItem,
  recipe: Recipe,
  options: ReadOptions,
  cache?: Cache<CacheEntry>,
): Promise<Descriptions> {
  const source = await openSource(item);
  const content = await hashOf(item.arrays ? arrayChunks(item.arrays) : source.chunks());
  const key = cache && !item.arrays && (await cacheKey(item, recipe, options, content));
  const known = key ? cache.get(key) : undefined;
  const cached = known !== undefined && (await hasSameSiblings(known, source));
  const entry = cached ? known : await describeAfresh(item, source, recipe, options);
  if (key && !cached) cache.set(key, entry);
  return descriptionsIn(item, options, { content, entry, cached });
}
