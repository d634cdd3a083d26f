// Describes a file's meshes, or finds them in the cache.

import { isSkipped, type Skipped } from '../../../base/errors.js';
import { type Description, type Recipe, scaledDescription } from '../../../descriptors/descriptors.js';
import { type SearchFacts, scaledFacts } from '../../../descriptors/search-facts.js';
import { describeShape, describeShapeForSearch } from '../../../descriptors/shapes.js';
import {
  isScene,
  isSplit,
  millimetresOf,
  named,
  type Outcome,
  type ReadOptions,
  workOn,
} from '../../../formats/meshes.js';
import { formatHint, READER_VERSION } from '../../../formats/read.js';
import type { Source } from '../../../formats/source.js';
import { CLEANING_VERSION } from '../../../mesh/clean.js';
import { type ShapeArrays, turnShape } from '../../../mesh/cloud.js';
import type { Mesh } from '../../../mesh/mesh.js';
import type { LocatedName } from '../../../mesh/names.js';
import type { MeshItem } from '../../inputs/items.js';
import { hashOf, openSource, sourceName } from '../../inputs/sources.js';
import type { Cache, CacheOptions } from '../../store/cache.js';
import type { ItemWithUnits } from './read.js';

export interface DetailOptions extends ReadOptions {
  /** Whether to find what a library keeps beside the fingerprint too. The recipe must be the fingerprint's. */
  searchable?: boolean;
}

export interface DescribeSettings extends DetailOptions {
  recipe: Recipe;
  cache?: CacheOptions;
}

export interface Described extends Description, LocatedName {
  /** The same for two meshes only if their files have the same bytes. */
  hash: string;
  /** Whether it came from the cache. */
  cached: boolean;
}

export interface Searchable extends Described, SearchFacts {
  /** The distinct names of the parts in a whole file, if it has any. */
  partNames?: string[];
}

/** Every result of a `searchable` task is, unless it was skipped. */
export function isSearchable(result: Described | Skipped): result is Searchable {
  return !isSkipped(result) && 'sketch' in result;
}

export type Descriptions = (Described | Skipped)[];

export interface CacheEntry extends Outcome<Description | (Description & SearchFacts)> {
  /** The hash of each further file that was read. */
  siblings: [name: string, hash: string][];
}

/** An entry that was made for a library serves every command, and one that was not serves no library. */
export function serves({ results }: CacheEntry, { searchable }: DetailOptions): boolean {
  return !searchable || results.every((result) => 'error' in result || 'sketch' in result);
}

function arrayChunks(arrays: ShapeArrays): Uint8Array[] {
  const numbers =
    'points' in arrays
      ? [
          Float64Array.of(-arrays.points.length),
          new Float64Array(arrays.points),
          new Float32Array(arrays.normals ?? []),
        ]
      : [
          Float64Array.of(arrays.positions.length),
          new Float64Array(arrays.positions),
          new Uint32Array(arrays.indices ?? []),
        ];
  return numbers.map(({ buffer }) => new Uint8Array(buffer));
}

export async function hasSameSiblings(
  { siblings }: CacheEntry,
  { sibling }: Pick<Source, 'sibling'>,
): Promise<boolean> {
  for (const [name, hash] of siblings) if (!sibling || (await hashOf([await sibling(name)])) !== hash) return false;
  return true;
}

export async function describeAfresh(
  item: MeshItem,
  source: Source,
  recipe: Recipe,
  options: DetailOptions,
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
  const describe = (mesh: Mesh) => {
    const shape = item.transform ? turnShape(mesh, item.transform) : mesh;
    return options.searchable ? describeShapeForSearch(shape) : describeShape(shape, recipe);
  };
  return { ...(await workOn(item, { ...source, sibling }, options, describe)), siblings };
}

/** What a file's description is cached under. `content` is the hash of its bytes. */
export function cacheKey(item: MeshItem, recipe: Recipe, options: ReadOptions, content: string): Promise<string> {
  const settings = [
    READER_VERSION,
    CLEANING_VERSION,
    formatHint(sourceName(item)),
    isScene(item, options) ? 'scene' : isSplit(item, options),
    recipe,
    item.transform,
  ];
  return hashOf([Buffer.from(JSON.stringify([settings, content]))]);
}

export function descriptionsIn(
  item: ItemWithUnits,
  options: DetailOptions,
  { content, entry, cached }: { content: string; entry: CacheEntry; cached: boolean },
): Descriptions {
  const files = [content, ...entry.siblings.map(([, hash]) => hash)].join(' ');
  const millimetres = millimetresOf(entry, { units: item.units ?? options.units });
  const partNames = options.searchable && !isSplit(item, options) && entry.names.length > 0 && entry.names;
  // A scene's only object is not the whole file, which has the floor too, and its second is not the file's second part.
  const suffixOf = (part: number) =>
    isScene(item, options) ? `#object${part}` : entry.results.length > 1 ? `#${part}` : '';
  return named(item, options, entry, (description, part) => ({
    ...scaledDescription(description, millimetres),
    ...(options.searchable && 'sketch' in description && scaledFacts(description, millimetres)),
    ...(partNames && { partNames }),
    hash: files + suffixOf(part),
    cached,
  }));
}

let openCache: Cache<CacheEntry> | undefined;

async function cacheFor(options: CacheOptions | undefined): Promise<Cache<CacheEntry> | undefined> {
  if (JSON.stringify(openCache?.options) === JSON.stringify(options)) return openCache;
  openCache?.close();
  openCache = options && new (await import('../../store/cache.js')).Cache(options);
  return openCache;
}

/** Writes what was described since the last call, and gives the reason if the cache cannot be used. */
export function flushCache(): string | undefined {
  openCache?.flush();
  return openCache?.problem;
}

export async function describeItem(item: MeshItem, options: DescribeSettings): Promise<Descriptions> {
  const { recipe } = options;
  const cache = await cacheFor(options.cache);
  const source = await openSource(item);
  const content = await hashOf(item.arrays ? arrayChunks(item.arrays) : source.chunks());
  const key = cache && !item.arrays && (await cacheKey(item, recipe, options, content));
  const known = key ? cache.get(key) : undefined;
  const cached = known !== undefined && serves(known, options) && (await hasSameSiblings(known, source));
  const entry = cached ? known : await describeAfresh(item, source, recipe, options);
  if (key && !cached) cache.set(key, entry);
  return descriptionsIn(item, options, { content, entry, cached });
}
