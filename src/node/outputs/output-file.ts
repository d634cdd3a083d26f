import { randomUUID } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { access, constants, mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { hasMeshExtension } from '../../formats/read.js';
import { fileError } from '../file-error.js';
import { isArchiveName } from '../inputs/archives.js';
import { type FileKind, fileKindOf } from '../inputs/file-kinds.js';

const PARTIAL_NAME = /^\.meshkind-[\da-f-]{36}\.partial$/;
const ABANDONED_MILLISECONDS = 10 * 60_000;

/** A `graph` is any file that is derived from a library, and named after it. */
export type OutputKind = FileKind | 'graph';

const NOUNS: Record<OutputKind, string> = {
  model: 'a model',
  checkpoint: 'a checkpoint',
  library: 'a library',
  report: 'a web page',
  split: 'a split',
  labels: 'a table of labels',
  arrays: 'a file of descriptors',
  onnx: 'an ONNX network',
  graph: "a library's index",
};

/** SQLite takes a file of one byte for an empty database, and no real one is smaller than a page. */
const LEAST_DATABASE_BYTES = 512;

/** A path that may be written. Each write replaces the file in one step, so a failure leaves what was there. */
export interface Output {
  write(bytes: Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void>;
  /** For a writer that wants a path. `mode` is that of the file to be replaced. */
  replace(write: (partial: string, mode?: number) => Promise<void>): Promise<void>;
}

function pathsIn(inputs: unknown): string[] {
  if (Array.isArray(inputs)) return inputs.flatMap(pathsIn);
  return typeof inputs === 'string' ? [inputs] : [];
}

async function checkNoInput(path: string, existing: BigIntStats, inputs: string[]): Promise<void> {
  for (const input of inputs) {
    const stats = await stat(input, { bigint: true }).catch(() => undefined);
    // Some network drives number no files.
    const isSame = stats?.ino
      ? stats.ino === existing.ino && stats.dev === existing.dev
      : stats && (await realpath(input)) === (await realpath(path));
    if (isSame)
      throw new MeshkindError('BAD_OPTION', `the output ${path} would replace the input ${input}; name another file`);
  }
}

async function checkKind(path: string, size: bigint, kind: OutputKind): Promise<void> {
  if (size === 0n) return;
  // SQLite checks a library itself, and closing the file here would drop the locks of this process's connections.
  if (kind === 'library') {
    if (size >= LEAST_DATABASE_BYTES) return;
    throw new MeshkindError('NOT_A_LIBRARY', `${path} is not a meshkind library; name another file`);
  }
  const found = await fileKindOf(path);
  // A damaged graph has no signature left, and must still be made again.
  if (found === kind || (kind === 'graph' && !found)) return;
  throw new MeshkindError(
    'BAD_OPTION',
    `${path} is ${found ? `${NOUNS[found]}, ` : ''}not ${NOUNS[kind]}${found ? '' : ' that meshkind wrote'}, and would be replaced; move it or name another file`,
  );
}

/** Makes the output's folder, and gives where its links lead. */
async function checkedTarget(path: string, kind: OutputKind, inputs: string[]): Promise<string> {
  const checkName = (name: string) => {
    if (hasMeshExtension(name) || isArchiveName(name))
      throw new MeshkindError('BAD_OPTION', `${path} is a mesh's name, or an archive's; choose another for the output`);
  };
  if (typeof path !== 'string' || path === '')
    throw new MeshkindError('BAD_OPTION', `${NOUNS[kind]} needs the path of a file to write`);
  checkName(path);
  try {
    // This comes first, since `new/../labels.csv` names a file only once `new` exists.
    await mkdir(dirname(path), { recursive: true });
    const target = await realpath(path).catch(() => path);
    checkName(target);
    const existing = await stat(target, { bigint: true }).catch(() => undefined);
    if (existing) {
      if (!existing.isFile()) throw new Error('it is not an ordinary file; name a file');
      await checkNoInput(path, existing, inputs);
      await checkKind(path, existing.size, kind);
    }
    await access(dirname(target), constants.W_OK);
    return target;
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/**
 * The only way to write a named file; call it before the work. It refuses a path that cannot be written, that leads to
 * one of `inputs`, or that holds another kind of file. `inputs` may be nested, and what is no path is passed over.
 */
export async function claimOutput(path: string, kind: OutputKind, inputs: unknown[]): Promise<Output> {
  const check = () => checkedTarget(path, kind, pathsIn(inputs));
  await check();
  // The work may take hours, so the path is checked again.
  const replace: Output['replace'] = async (write) => replaceTarget(path, await check(), write);
  return {
    replace,
    write: (bytes) => replace((partial, mode) => writeFile(partial, bytes, { flag: 'wx', flush: true, mode })),
  };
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

/** `write-file-atomic` does not serve: it takes the short write of a full disk for success. */
async function replaceTarget(path: string, target: string, write: Parameters<Output['replace']>[0]): Promise<void> {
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
