import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { tidy } from '../../src/index.js';
import { folderWith } from './files.js';

// The page's library is the user's own, and must play no part.
process.env.XDG_DATA_HOME = folderWith();

/** Each spare's path from the folder, and that of the file that stays for it. */
export async function sparesOf(folder, options) {
  const { spares } = await tidy(folder, options);
  return Object.fromEntries(spares.map(({ path, keeps }) => [relative(folder, path), relative(folder, keeps)]));
}

/** The bytes of every file under a folder, hidden ones too. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'base64')]));
}
