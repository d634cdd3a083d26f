import { randomUUID } from 'node:crypto';
import { access, constants, mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { hasMeshExtension } from '../../formats/read.js';
import { fileError } from '../file-error.js';
import { isArchiveName } from '../inputs/archives.js';

const PARTIAL_NAME = /^\.meshkind-[\da-f-]{36}\.partial$/;
const ABANDONED_MILLISECONDS = 10 * 60_000;

/** Makes an output's folder, refuses a path that would fail or replace a mesh, and gives where its links lead. */
export async function prepareOutput(path: string): Promise<string> {
  const target = await realpath(path).catch(() => path);
  if ([path, target].some((name) => hasMeshExtension(name) || isArchiveName(name)))
    throw new MeshkindError('BAD_OPTION', `${path} is a mesh's name, or an archive's; choose another for the output`);
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw new Error('it is not an ordinary file; name a file');
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(target), constants.W_OK);
    return target;
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** A hidden name under which to write a file until it is whole. */
export function partialBeside(path: string): string {
  return join(dirname(path), `.meshkind-${randomUUID()}.partial`);
}

/** A killed run leaves its partial file, and a network's may be a gigabyte. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder).catch(() => [])).filter((each) => PARTIAL_NAME.test(each))) {
    const path = join(folder, name);
    await stat(path)
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > ABANDONED_MILLISECONDS ? rm(path) : undefined))
      .catch(() => {});
  }
}

/**
 * Replaces a file in one step, so that a failure leaves what was there before. `write-file-atomic` does not serve:
 * it takes the short write of a full disk for success.
 */
export async function replaceFile(
  path: string,
  write: (partial: string, mode?: number) => Promise<void>,
): Promise<void> {
  const target = await prepareOutput(path);
  const partial = partialBeside(target);
  try {
    await removeAbandoned(dirname(target));
    await write(partial, (await stat(target).catch(() => undefined))?.mode);
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    throw fileError(error, 'write', path);
  }
}

export function writeOutput(
  path: string,
  bytes: Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  return replaceFile(path, (partial, mode) => writeFile(partial, bytes, { flag: 'wx', flush: true, mode }));
}
