import { sum } from '../base/arrays.js';
import { seededRandom } from '../base/random.js';
import type { Address } from '../kernels/kernels.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { denoised } from '../mesh/denoise.js';
import { loadOriented, type OrientedMesh } from '../mesh/orient.js';
import { samplePoints } from '../mesh/sample.js';

interface Block {
  /** The number of codes: the triangle of a symmetric matrix with a row for each bin, or every second of those. */
  length: number;
  /** Whether a model keeps only every second code. The longest blocks say nearly as much that way. */
  thinned?: boolean;
  compute(kernels: Kernels, points: Address, mesh: OrientedMesh, samplingSeed: number): Address;
}

/** As the kernels expect. */
const POINT_COUNT = 4096;

const triangle = (bins: number) => (bins * (bins + 1)) / 2;

/** Models name their blocks, so a released block never changes: an improvement is a new entry. */
const BLOCKS = {
  context: { length: triangle(80), thinned: true, compute: (kernels, points) => kernels.contextBlock(points) },
  layout: {
    length: triangle(64),
    compute: (kernels, points, { moments: { covariance, radius } }) =>
      kernels.layoutBlock(points, kernels.put(Float32Array.from(covariance, (value) => value / radius ** 2))),
  },
  surface: { length: triangle(56), compute: (kernels, points) => kernels.surfaceBlock(points) },
  creases: {
    length: triangle(80) / 2,
    compute: (
      kernels,
      _,
      { positions, indices, faces, partners, unit, moments: { centroid, radius } },
      samplingSeed,
    ) => {
      const frame = kernels.put(Float32Array.from([...centroid, radius], (value) => value / unit));
      return kernels.creaseBlock(positions, indices, faces, partners, frame, seededRandom(samplingSeed)());
    },
  },
} satisfies Record<string, Block>;

export type BlockName = keyof typeof BLOCKS;

export interface FingerprintSettings {
  blocks: BlockName[];
  /** Whether a noisy mesh is smoothed first. */
  denoise?: boolean;
}

export const FINGERPRINT_DEFAULTS: FingerprintSettings = {
  blocks: ['context', 'layout', 'surface', 'creases'],
  denoise: true,
};

export function blockLengths({ blocks }: FingerprintSettings): number[] {
  return blocks.map((name) => BLOCKS[name].length);
}

/** For each block, the step by which a model takes its codes. */
export function modelSteps({ blocks }: FingerprintSettings): number[] {
  return blocks.map((name) => ((BLOCKS[name] as Block).thinned ? 2 : 1));
}

export function hasKnownBlocks({ blocks }: FingerprintSettings): boolean {
  return blocks.every((name) => Object.hasOwn(BLOCKS, name));
}

/**
 * Describes a shape whatever its pose, scale, hand or triangulation, as its blocks' codes end to end.
 * The product always samples with the default seed; another shows how much of a distance is sampling noise.
 */
export function fingerprint(mesh: CleanMesh, settings = FINGERPRINT_DEFAULTS, samplingSeed = 0): Int8Array {
  return withKernels((kernels) => fingerprintOf(kernels, loadOriented(kernels, mesh), settings, samplingSeed));
}

/** It may smooth the loaded mesh in place. */
export function fingerprintOf(
  kernels: Kernels,
  oriented: OrientedMesh,
  settings = FINGERPRINT_DEFAULTS,
  samplingSeed = 0,
): Int8Array {
  const surface = settings.denoise ? denoised(kernels, oriented) : oriented;
  const points = samplePoints(kernels, surface, POINT_COUNT, samplingSeed);
  const codes = new Int8Array(sum(blockLengths(settings)));
  let filled = 0;
  for (const name of settings.blocks) {
    const block: Block = BLOCKS[name];
    codes.set(kernels.view(Int8Array, block.compute(kernels, points, surface, samplingSeed), block.length), filled);
    filled += block.length;
  }
  return codes;
}
