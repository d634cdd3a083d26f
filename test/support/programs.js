import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where `npm test` puts the programs that it takes from conda-forge. */
export const CONDA_PREFIX = fileURLToPath(new URL('../../node_modules/.cache/programs', import.meta.url));

/** The full path of a program, if it is installed. */
export function findProgram(name) {
  return [...(process.env.PATH ?? '').split(delimiter), join(CONDA_PREFIX, 'bin')]
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/**
 * Options for a test or suite that runs a program: `test('…', needs('redis-server'), …)`. Without the program it is
 * skipped, or under MESHKIND_NO_SKIPS=1 its file fails.
 */
export function needs(name) {
  if (findProgram(name)) return { skip: false };
  const reason = `${name} is not installed`;
  if (process.env.MESHKIND_NO_SKIPS === '1') throw new Error(`${reason}, and MESHKIND_NO_SKIPS forbids skipping`);
  return { skip: reason };
}
