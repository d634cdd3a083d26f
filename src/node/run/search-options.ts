// What a search takes and gives. Apart from the queries, so that users' type checks need no database driver.
import type { Containment } from '../../align/containment/containment.js';
import type { Relation } from '../../align/relation.js';
import type { Details } from '../store/library/entry.js';
import type { RunOptions } from './options.js';

export interface FilterOptions extends RunOptions {
  /** How many hits to give for each query. */
  top?: number;
  /** Compare the query with every mesh, even in a library that is large enough for an approximate index. */
  exact?: boolean;
  /** Only meshes with one of these labels. */
  label?: string | string[];
  /** Only meshes in one of these files or folders. Text that names none is looked for in the paths; `*` is anything. */
  path?: string | string[];
}

export interface SearchOptions extends FilterOptions {
  /** Only meshes whose `relativeSize` is this close to 1: 0.05 for 5%. */
  sizeWithin?: number;
  /** Find the meshes that hold the query, in place of those that are like it. */
  containing?: boolean;
  /** Find the meshes that the query holds. */
  within?: boolean;
}

export const SEARCH_DEFAULTS = { top: 10, containmentTop: 100 };

/** Those of `containing` and `within` also say how the one lies in the other, and their `score` is that `share`. */
export interface Hit extends Details, Partial<Omit<Containment, 'relation'>> {
  path: string;
  /** From 0 to 1; hits are ranked by it. It is 1 for a copy or a variant. */
  score: number;
  /** Of the hit to the query, proved by alignment. Null for a likely copy whose file could not be read. */
  relation: Relation | null;
  /** From 0 to 1, as `compare` gives it. */
  similarity: number;
  /** The hit's size over the query's. */
  relativeSize: number;
  label: string | null;
  /** The query's path or name, which tells its parts apart. */
  query: string;
}

export interface NamedHit extends Details {
  path: string;
  /** Above a half if it is `named`, and else a half at most. */
  score: number;
  /** Whether its names hold the words. If not, it only looks like those whose names do. */
  named: boolean;
  label: string | null;
}
