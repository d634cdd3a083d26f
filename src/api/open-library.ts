import { collect } from '../base/async.js';
import { checkInteger, isSkipped, MeshkindError, throwSkipped } from '../base/errors.js';
import { FINGERPRINT_RECIPE, sizeOf } from '../descriptors/descriptors.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeTask } from '../node/run/describe-items.js';
import { hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { processMeshes } from '../node/run/process-files.js';
import { libraryError, openDatabase } from '../node/store/library/database.js';
import { holdsParts } from '../node/store/library/entries.js';
import { GraphFile } from '../node/store/library/graph-file.js';
import { scanLibrary, searchGraph } from '../node/store/library/nearest.js';
import type { Described } from '../node/workers/tasks/describe.js';

export interface SearchOptions extends RunOptions {
  /** How many hits to give. Default: 10. */
  top?: number;
  /** Compare the query with every mesh, even in a library that is large enough for an approximate index. */
  exact?: boolean;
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

/** An open library. It follows what `index` and `setLabels` change meanwhile. */
export interface Library {
  /** As the function `search`. */
  search(mesh: MeshInput, options?: SearchOptions): Promise<Hit[]>;
  close(): void;
}

/** An input's fingerprints. Unlike a batch, it throws on a mesh that cannot be read. */
async function describeOne(input: MeshInput, options: RunOptions): Promise<Described[]> {
  const results = await collect(processMeshes([input], describeTask(FINGERPRINT_RECIPE, options), options));
  return results.map((result) => (isSkipped(result) ? throwSkipped(result) : result));
}

/**
 * Keeps a library and its index open, for many searches.
 *
 * ```ts
 * const library = await openLibrary('models.library');
 * const [best] = await library.search('bracket.stl');
 * library.close();
 * ```
 */
export async function openLibrary(path: string): Promise<Library> {
  const database = await openDatabase(path, false);
  const graphFile = new GraphFile(database, path);
  let isOpen = true;
  const checkOpen = () => {
    if (!isOpen) throw new MeshkindError('BAD_OPTION', `the library ${path} was closed; open it again`);
  };
  const findHits = async (mesh: MeshInput, options: SearchOptions) => {
    const { top = 10 } = options;
    checkInteger('top', top, 1);
    const queries = await describeOne(mesh, options);
    if (queries.length > 1 && !options.parts)
      throw new MeshkindError('BAD_OPTION', `the query holds ${queries.length} meshes; name one`);
    checkOpen();
    const graph = options.exact ? undefined : await graphFile.current(hostFor(options));
    checkOpen();
    if (options.parts && !holdsParts(database))
      options.onWarning?.(`${path} holds whole files; index it with parts to find the plate that holds a part.`);
    const fingerprints = queries.map(({ values }) => values as Int8Array);
    const ranked = graph
      ? fingerprints.map((query) => searchGraph(database, graph, query, top, options.signal))
      : scanLibrary(database, fingerprints, top, options.signal);
    return queries.flatMap((query, k) =>
      ranked[k].map(({ entry, similarity }) => ({
        path: entry.path,
        similarity,
        relativeSize: sizeOf(entry) / sizeOf(query),
        label: entry.label,
        query: query.path,
      })),
    );
  };
  return {
    search: (mesh, options = {}) =>
      findHits(mesh, options).catch((error) => {
        checkOpen();
        throw libraryError(error, path);
      }),
    close: () => {
      isOpen = false;
      database.close();
    },
  };
}
