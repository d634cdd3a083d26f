import { access, constants, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MeshkindError } from '../base/errors.js';
import { hasMeshExtension } from '../formats/read.js';
import { isArchiveName } from './archives.js';
import { fileError } from './files.js';

/** Makes the folder for an output, and refuses a path that would fail or replace a mesh. Cheap, so call it early. */
export async function prepareOutput(path: string): Promise<void> {
  if (hasMeshExtension(path) || isArchiveName(path))
    throw new MeshkindError('BAD_OPTION', `${path} is a mesh's name, or an archive's; choose another for the output`);
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw new Error('it is not an ordinary file; name a file');
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** Replaces a file in one step, so that a failure leaves what was there before. */
export async function writeOutput(path: string, bytes: Uint8Array): Promise<void> {
  await prepareOutput(path);
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).catch((error) => {
    throw fileError(error, 'write', path);
  });
}
