// Answers a library's queries in words.

import { MeshkindError } from '../../base/errors.js';
import { detailsOf } from '../store/library/details.js';
import { allOf, labelFilter, pathFilter } from '../store/library/filters.js';
import { searchWords, type WordSearch } from '../store/library/search-words.js';
import { hostFor } from './host.js';
import { checkSearchOptions } from './search-library.js';
import { type FilterOptions, type NamedHit, SEARCH_DEFAULTS } from './search-options.js';

export async function searchNames(library: WordSearch, text: string, options: FilterOptions): Promise<NamedHit[]> {
  if (typeof text !== 'string') throw new MeshkindError('BAD_OPTION', 'the words to search for must be text');
  checkSearchOptions(options);
  const { top = SEARCH_DEFAULTS.top, exact } = options;
  const filter = allOf(labelFilter(options.label), pathFilter(options.path));
  const hits = await searchWords(library, text, { top, exact, filter }, hostFor(options));
  const details = detailsOf(
    library.database,
    hits.map(({ key }) => key),
  );
  return hits.map(({ path, score, named, label }, place) => ({ path, score, named, ...details[place], label }));
}
