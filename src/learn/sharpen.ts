import { sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { withKernels } from '../kernels/kernels.js';
import type { Codes } from './codes.js';

export const CODES_A_UNIT = 500;
/** `context`, `layout` and `surface` are whole triangles of their matrices, and only those can be sharpened. */
const TRIANGLES = 3;

/**
 * The first `blocks` of each fingerprint, each without what all shapes share and at one length. A block that an early
 * fingerprint lacks is zeros.
 */
export function sharpened(
  fingerprints: Int8Array[],
  blocks: number[],
  allocate: Executor['allocate'] = (bytes) => new ArrayBuffer(bytes),
): Codes {
  const width = sum(blocks);
  const data = new Int8Array(allocate(fingerprints.length * width));
  withKernels((kernels) => {
    const address = kernels.allocate(width);
    for (const [row, fingerprint] of fingerprints.entries()) {
      kernels.view(Int8Array, address, width).fill(0, fingerprint.length).set(fingerprint.subarray(0, width));
      for (let block = 0, start = address; block < Math.min(TRIANGLES, blocks.length); start += blocks[block++])
        kernels.sharpenBlock(start, Math.floor(Math.sqrt(2 * blocks[block])), CODES_A_UNIT);
      data.set(kernels.view(Int8Array, address, width), row * width);
    }
  });
  return { data, rows: fingerprints.length, blocks };
}
