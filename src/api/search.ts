import { checkInteger, isSkipped, MeshkindError } from '../base/errors.js';
import type { MeshInput } from '../node/inputs.js';
import { withLibrary } from '../node/library/database.js';
import { RECIPE, storedPages } from '../node/library/entries.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';
import { collect, type Described, describeTask, processMeshes, type RunOptions } from './run.js';

export interface SearchOptions extends RunOptions {
  /** How many hits to give. Default: 10. */
  top?: number;
}

export interface Hit {
  path: string;
  /** From 0 to 1, as `compare` gives it. */
  similarity: number;
  /** The hit's size over the query's. */
  relativeSize: number;
  label: string | null;
  /** The query's name, which tells its parts apart. */
  query: string;
}

export function sizeOf({ extents }: Pick<Described, 'extents'>): number {
  return Math.hypot(...extents);
}

/** An input's fingerprints. Unlike a batch, it throws on a mesh that cannot be read. */
export async function describeOne(input: MeshInput, options: RunOptions): Promise<Described[]> {
  return (await collect(processMeshes<Described>([input], describeTask(RECIPE, options), options))).map((result) => {
    if (isSkipped(result)) throw new MeshkindError(result.error.code, `${result.path}: ${result.error.message}`);
    return result;
  });
}

/**
 * The meshes in a library that are most like one, best first. With `parts`, each part of the query has its own hits.
 *
 * ```ts
 * const [best] = await search('models.library', 'bracket.stl');
 * ```
 */
export async function search(library: string, mesh: MeshInput, options: SearchOptions = {}): Promise<Hit[]> {
  const { top = 10 } = options;
  checkInteger('top', top, 1);
  return withLibrary(library, false, async (database) => {
    const queries = await describeOne(mesh, options);
    if (queries.length > 1 && !options.parts)
      throw new MeshkindError('BAD_OPTION', `the query holds ${queries.length} meshes; name one`);
    let hits = queries.map((): Hit[] => []);
    let hasParts = false;
    for (const page of storedPages(database, library)) {
      options.signal?.throwIfAborted();
      hasParts ||= page.some(({ path }) => /#\d+$/.test(path));
      const codes = searchCodes(page.map(({ fingerprint }) => fingerprint));
      hits = queries.map((query, k) => {
        const { data } = shapeSimilarities(searchCodes([query.values as Int8Array]), codes);
        const found = page.map((entry, row) => ({
          path: entry.path,
          similarity: data[row],
          relativeSize: sizeOf(entry) / sizeOf(query),
          label: entry.label,
          query: query.path,
        }));
        return [...hits[k], ...found].sort((a, b) => b.similarity - a.similarity).slice(0, top);
      });
    }
    if (options.parts && !hasParts)
      options.onWarning?.(`${library} holds whole files; index it with parts to find the plate that holds a part.`);
    return hits.flat();
  });
}
