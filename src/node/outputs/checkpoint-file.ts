import { readFile, rm } from 'node:fs/promises';
import { MeshkindError } from '../../base/errors.js';
import { CHECKPOINT_FORMAT } from '../../methods/aad-cnn/checkpoint.js';
import type { CheckpointStore } from '../../methods/method.js';
import { signatureOf } from '../../methods/tensor-file.js';
import { claimOutput } from './output-file.js';

/** A checkpoint that cannot be written costs only the chance to resume, so it warns and training goes on. */
export function checkpointFile(
  path: string,
  onWarning?: (message: string) => void,
): CheckpointStore & { clear(): Promise<void> } {
  let isOurs = false;
  return {
    async load() {
      const bytes = await readFile(path).catch(() => undefined);
      if (bytes?.length && signatureOf(bytes)?.format !== CHECKPOINT_FORMAT.format)
        throw new MeshkindError(
          'BAD_OPTION',
          `${path} is not a checkpoint, and would be replaced; move it or name another`,
        );
      isOurs = true;
      return bytes;
    },
    save: (bytes) =>
      claimOutput(path, 'checkpoint', [])
        .then((output) => output.write(bytes))
        .catch((error) => onWarning?.(`no checkpoint was saved: ${error.message}`)),
    async clear() {
      if (isOurs) await rm(path, { force: true }).catch(() => {});
    },
  };
}
