import { sum } from '../base/arrays.js';
import type { Address } from '../kernels/exports.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { samplePoints } from '../mesh/sample.js';

interface Block {
  /** The number of codes: the triangle of a symmetric matrix with a row for each bin. */
  length: number;
  compute(kernels: Kernels, points: Address, mesh: CleanMesh): Address;
}

/** As the kernels expect. */
const POINT_COUNT = 4096;

const triangle = (bins: number) => (bins * (bins + 1)) / 2;

/** Models name their blocks, so a released block never changes: an improvement is a new entry. */
const BLOCKS = {
  context: { length: triangle(80), compute: (kernels, points) => kernels.contextBlock(points) },
  layout: {
    length: triangle(64),
    compute: (kernels, points, { moments: { covariance, radius } }) =>
      kernels.layoutBlock(points, kernels.put(Float32Array.from(covariance, (value) => value / radius ** 2))),
  },
  surface: { length: triangle(56), compute: (kernels, points) => kernels.surfaceBlock(points) },
} satisfies Record<string, Block>;

export type BlockName = keyof typeof BLOCKS;

export interface FingerprintSettings {
  blocks: BlockName[];
}

export const FINGERPRINT_DEFAULTS: FingerprintSettings = { blocks: ['context', 'layout', 'surface'] };

export function blockLengths({ blocks }: FingerprintSettings): number[] {
  return blocks.map((name) => BLOCKS[name].length);
}

export function hasKnownBlocks({ blocks }: FingerprintSettings): boolean {
  return blocks.every((name) => Object.hasOwn(BLOCKS, name));
}

/**
 * Describes a shape whatever its pose, scale, hand or triangulation, as its blocks' codes end to end.
 * The product always samples with the default seed; another shows how much of a distance is sampling noise.
 */
export function fingerprint(mesh: CleanMesh, settings = FINGERPRINT_DEFAULTS, samplingSeed = 0): Int8Array {
  return withKernels((kernels) => {
    const points = samplePoints(kernels, mesh, POINT_COUNT, samplingSeed);
    const codes = new Int8Array(sum(blockLengths(settings)));
    let filled = 0;
    for (const name of settings.blocks) {
      const block: Block = BLOCKS[name];
      codes.set(kernels.view(Int8Array, block.compute(kernels, points, mesh), block.length), filled);
      filled += block.length;
    }
    return codes;
  });
}
