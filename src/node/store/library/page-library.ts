// The library in which the page keeps its labels, unless it is given another.
import { chmod, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { fileError } from '../../file-error.js';
import { withLibrary } from './database.js';

/** One for all folders, and outside them: a folder may be read-only, and its labels follow it when it moves. */
export function pageLibraryPath(): string {
  return join(envPaths('meshkind', { suffix: '' }).data, 'page.library');
}

/** Makes the library or brings it up to date, readable by its owner alone, and gives its path. */
export async function preparePageLibrary(): Promise<string> {
  const library = pageLibraryPath();
  const refuse = (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw fileError(error, 'write', library);
  };
  // The folder comes first, since it also covers what is written there later.
  await mkdir(dirname(library), { recursive: true }).catch(refuse);
  await chmod(dirname(library), 0o700).catch(refuse);
  await withLibrary(library, true, () => {});
  for (const ending of ['', '-journal', '.neighbours']) await chmod(library + ending, 0o600).catch(refuse);
  return library;
}
