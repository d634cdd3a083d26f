import { collect } from '../base/async.js';
import { isSkipped, MeshkindError, type Skipped, throwSkipped } from '../base/errors.js';
import { expandInputs } from '../node/inputs/expand.js';
import type { MeshInput } from '../node/inputs/items.js';
import { checkSearchOptions, searchItems } from '../node/run/search-library.js';
import { searchNames } from '../node/run/search-names.js';
import type { FilterOptions, Hit, NamedHit, SearchOptions } from '../node/run/search-options.js';
import { libraryError, openDatabase } from '../node/store/library/database.js';
import { holdsParts } from '../node/store/library/entries.js';
import { LibraryRanker } from '../node/store/library/ranker.js';
import { WordIndex } from '../node/store/library/word-index.js';

export type { FilterOptions, Hit, NamedHit, SearchOptions };

/** An open library. It follows what `index` and `setLabels` change meanwhile. */
export interface Library {
  /** As the function `search`. */
  search(mesh: MeshInput, options?: SearchOptions): Promise<Hit[]>;
  search(meshes: MeshInput[], options?: SearchOptions): Promise<(Hit | Skipped)[]>;
  /** Gives each query's hits as soon as they are found. Only a single file that cannot be read makes it throw. */
  searchEach(inputs: MeshInput | MeshInput[], options?: SearchOptions): AsyncGenerator<Hit | Skipped>;
  /** As the function `searchWords`. */
  searchWords(text: string, options?: FilterOptions): Promise<NamedHit[]>;
  close(): void;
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
  const opened = { database, ranker: new LibraryRanker(database, path), words: new WordIndex(database) };
  let isOpen = true;
  const checkOpen = () => {
    if (!isOpen) throw new MeshkindError('BAD_OPTION', `the library ${path} was closed; open it again`);
  };
  const explained = (error: unknown) => {
    checkOpen();
    return libraryError(error, path);
  };

  async function* searchEach(inputs: MeshInput | MeshInput[], options: SearchOptions = {}) {
    try {
      checkSearchOptions(options);
      const items = await expandInputs(inputs);
      checkOpen();
      if (options.parts && !options.containing && !holdsParts(database))
        options.onWarning?.(`${path} holds whole files; --containing finds the plates that hold a part.`);
      const isSingle = !Array.isArray(inputs) && items.length === 1;
      for await (const result of searchItems(opened, items, options))
        yield isSingle && isSkipped(result) ? throwSkipped(result) : result;
    } catch (error) {
      throw explained(error);
    }
  }

  async function search(inputs: MeshInput | MeshInput[], options: SearchOptions = {}) {
    const results = await collect(searchEach(inputs, options));
    for (const result of results.filter(isSkipped)) options.onSkipped?.(result);
    return Array.isArray(inputs) ? results : results.filter((result) => !isSkipped(result));
  }

  return {
    search: search as Library['search'],
    searchEach,
    searchWords: async (text, options = {}) => {
      checkOpen();
      return searchNames(opened, text, options).catch((error) => {
        throw explained(error);
      });
    },
    close: () => {
      isOpen = false;
      database.close();
    },
  };
}
