// The library in which the page keeps its labels, unless it is given another.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { fileError } from '../../file-error.js';
import { makePrivate } from '../../private-files.js';
import { withLibrary } from './database.js';

/** One for all folders, and outside them: a folder may be read-only, and its labels follow it when it moves. */
export function pageLibraryPath(): string {
  return join(envPaths('meshkind', { suffix: '' }).data, 'page.library');
}

/** Makes the library or brings it up to date, readable by its owner alone, and gives its path. */
export async function preparePageLibrary(): Promise<string> {
  const library = pageLibraryPath();
  const besides = ['-journal', '.neighbours'].map((ending) => library + ending).filter(existsSync);
  try {
    for (const file of [library, ...besides]) makePrivate(file);
  } catch (error) {
    throw fileError(error, 'write', library);
  }
  await withLibrary(library, true, () => {});
  return library;
}
