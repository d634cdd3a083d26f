import { type FilterOptions, type NamedHit, openLibrary } from './open-library.js';

/**
 * The meshes in a library whose file, folder, part or label names hold these words, and then the unnamed ones that look
 * like them.
 *
 * ```ts
 * for (const { path, named } of await searchWords('models.library', 'fan duct')) console.log(path, named);
 * ```
 */
export async function searchWords(library: string, text: string, options?: FilterOptions): Promise<NamedHit[]> {
  const opened = await openLibrary(library);
  return opened.searchWords(text, options).finally(opened.close);
}
