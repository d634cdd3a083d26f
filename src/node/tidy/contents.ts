// Tells whether two files are the same in their bytes and in the files that they need.
import { dirname } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { formatHint } from '../../formats/read.js';
import { companionsOf } from '../inputs/companions.js';
import { fileChunks, hashOf, readSibling } from '../inputs/sources.js';
import type { LooseFile } from './files.js';

/** FBX names its textures after its geometry, so the whole file is searched. */
const MAX_SEARCHED_BYTES = 1 << 28;
const WITHOUT_COMPANIONS = ['STL', 'OFF', '3MF', 'STEP', 'IGES'];

export function sameFolderKey({ real }: LooseFile): string {
  return `in ${dirname(real)}`;
}

/**
 * The same text for two files of the same bytes only if their materials, textures and buffers are the same too. Where
 * those cannot all be read, only a file in the same folder is sure to have the same.
 */
export async function companionsKey(file: LooseFile, isAssembly: boolean): Promise<string> {
  const { real, size, place } = file;
  const folder = sameFolderKey(file);
  if (isAssembly) return folder;
  if (WITHOUT_COMPANIONS.includes(formatHint(real) ?? '')) return '';
  if (size > MAX_SEARCHED_BYTES || /\.gz$/i.test(real)) return folder;
  let isSure = true;
  const sibling = (name: string) =>
    readSibling(place, name).catch((error) => {
      isSure &&= error instanceof MeshkindError && error.code === 'NOT_FOUND';
      throw error;
    });
  const companions = await companionsOf({ name: real, size, chunks: () => fileChunks(real), sibling }, size);
  const hashes = [];
  for (const [name, bytes] of companions) hashes.push([name, await hashOf([bytes])]);
  return isSure ? JSON.stringify(hashes) : folder;
}
