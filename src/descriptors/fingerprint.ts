import { sum } from '../base/arrays.js';
import { seededRandom } from '../base/random.js';
import { type Address, type Kernels, withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { denoised } from '../mesh/denoise.js';
import type { Moments } from '../mesh/moments.js';
import { loadOriented, type OrientedMesh } from '../mesh/orient.js';
import { samplePoints } from '../mesh/sample.js';
import type { CleanCloud } from '../points/clean-cloud.js';
import { sampleCreases, spreadCloud } from '../points/sample.js';

/** What a mesh and a cloud both become: points with normals, and points on creases, about the centroid, in radii. */
interface SurfaceSamples {
  points: Address;
  creases(): Address;
  moments: Moments;
}

interface Block {
  /** The number of codes: the triangle of a symmetric matrix with a row for each bin, or every second of those. */
  length: number;
  /** Whether a model keeps only every second code. The longest blocks say nearly as much that way. */
  thinned?: boolean;
  compute(kernels: Kernels, samples: SurfaceSamples): Address;
}

/** As the kernels expect. */
const POINT_COUNT = 4096;
const CREASE_COUNT = 2048;

const triangle = (bins: number) => (bins * (bins + 1)) / 2;

/** Models name their blocks, so a released block never changes: an improvement is a new entry. */
const BLOCKS = {
  context: { length: triangle(80), thinned: true, compute: (kernels, { points }) => kernels.contextBlock(points) },
  layout: {
    length: triangle(64),
    compute: (kernels, { points, moments: { covariance, radius } }) =>
      kernels.layoutBlock(points, kernels.put(Float32Array.from(covariance, (value) => value / radius ** 2))),
  },
  surface: { length: triangle(56), compute: (kernels, { points }) => kernels.surfaceBlock(points) },
  creases: {
    length: triangle(80) / 2,
    compute: (kernels, samples) => kernels.creaseBlock(samples.creases()),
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
  const { positions, indices, faces, partners, unit, moments } = surface;
  const creases = () => {
    const frame = kernels.put(Float32Array.from([...moments.centroid, moments.radius], (value) => value / unit));
    return kernels.sampleCreases(positions, indices, faces, partners, frame, seededRandom(samplingSeed)());
  };
  const points = samplePoints(kernels, surface, POINT_COUNT, samplingSeed);
  return codesOf(kernels, { points, creases, moments }, settings);
}

export function cloudFingerprint(cloud: CleanCloud, settings = FINGERPRINT_DEFAULTS): Int8Array {
  return withKernels((kernels) => {
    const points = spreadCloud(kernels, cloud, POINT_COUNT);
    const creases = () => kernels.put(sampleCreases(cloud, CREASE_COUNT));
    return codesOf(kernels, { points, creases, moments: cloud.moments }, settings);
  });
}

function codesOf(kernels: Kernels, samples: SurfaceSamples, settings: FingerprintSettings): Int8Array {
  const codes = new Int8Array(sum(blockLengths(settings)));
  let filled = 0;
  for (const name of settings.blocks) {
    const block: Block = BLOCKS[name];
    codes.set(kernels.view(Int8Array, block.compute(kernels, samples), block.length), filled);
    filled += block.length;
  }
  return codes;
}
