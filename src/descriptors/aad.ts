// The Absolute Angle-Distance histogram of Ohbuchi, Minamitani and Takei (2005), as section 3.1 of Low's "3D object
// classification using shape distributions and deep learning" sets it. With one angle bin it is Osada et al.'s D2.
import { range } from '../base/arrays.js';
import { checkChoice, checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom, shuffled } from '../base/random.js';
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { FILE_AXES, wallAxes } from '../mesh/frame.js';
import { loadMesh } from '../mesh/loaded.js';
import { surfaceMoments } from '../mesh/moments.js';
import { sampleByArea } from '../mesh/sample.js';
import { stretchAlong, transformMesh } from '../mesh/transform.js';
import type { DescriptorOptions } from './options.js';

export const AAD_OPTIONS = ['preset', 'points', 'pairs', 'bins'] as const;

export interface AadSettings {
  points: number;
  pairs: number;
  /** For distance and for angle. */
  bins: number[];
  /** For training: this many further histograms follow, of copies stretched by up to `amount` along each axis. */
  stretched?: { copies: number; amount: number; seed: number; axes: 'walls' | 'file' };
}

const LOW = { points: 10_000, pairs: 1_000_000, bins: [128, 16] };
const OHBUCHI = { points: 2000, pairs: 'all', bins: [64, 8] } as const;
const D2_BINS = 1024;
/** The kernel takes four partners at a time. */
const LEAST_PARTNERS = 4;
const MAX_POINTS = 1_000_000;
const MAX_PAIRS = 1_000_000_000;
const MAX_BINS = [4096, 256];

function pairSettings(options: DescriptorOptions, bins: readonly number[]): AadSettings {
  checkChoice('preset', options.preset, ['paper', 'ohbuchi']);
  const preset = options.preset === 'ohbuchi' ? OHBUCHI : LOW;
  const { points = preset.points } = options;
  checkInteger('points', points, 16, MAX_POINTS);
  const all = (points * (points - 1)) / 2;
  const wanted =
    options.pairs ?? (preset.pairs === 'all' ? 'all' : Math.max(Math.min(preset.pairs, all), LEAST_PARTNERS * points));
  const pairs = wanted === 'all' ? all : wanted;
  checkInteger(`pairs, with ${points} points,`, pairs, LEAST_PARTNERS * points, Math.min(all, MAX_PAIRS));
  for (const [axis, count] of bins.entries()) checkInteger('bins', count, 1, MAX_BINS[axis]);
  return { points, pairs, bins: [...bins] };
}

export function aadSettings(options: DescriptorOptions): AadSettings {
  const { bins = (options.preset === 'ohbuchi' ? OHBUCHI : LOW).bins } = options;
  if (typeof bins === 'number' || bins.length !== 2)
    throw new MeshkindError('BAD_OPTION', 'aad needs bins for distance and angle, such as 128x16');
  return pairSettings(options, bins);
}

export function d2Settings(options: DescriptorOptions): AadSettings {
  return pairSettings(options, [(options.bins ?? D2_BINS) as number, 1]);
}

let order = new Int32Array(0);

/** Shuffling takes as long as a tenth of the pairs, so the last order is kept. */
function randomOrder(count: number): Int32Array {
  if (order.length !== count) order = Int32Array.from(shuffled(range(count), seededRandom(count)));
  return order;
}

function fillHistogram(
  target: Float32Array,
  mesh: CleanMesh,
  { points, pairs, bins }: AadSettings,
  seed: number,
): void {
  withKernels((kernels) => {
    const sampled = sampleByArea(kernels, loadMesh(kernels, mesh), mesh.moments.area, points, seed);
    const address = kernels.pairHistogram(sampled, points, kernels.put(randomOrder(points)), pairs, bins[0], bins[1]);
    const counts = kernels.view(Int32Array, address, target.length);
    for (let bin = 0; bin < target.length; bin++) target[bin] = counts[bin] / pairs;
  });
}

/** Each histogram sums to 1, and has a row for each distance bin. */
export function aad(mesh: CleanMesh, settings: AadSettings): Float32Array {
  const length = settings.bins[0] * settings.bins[1];
  const { copies = 0, amount = 0, seed = 0 } = settings.stretched ?? {};
  const values = new Float32Array((1 + copies) * length);
  fillHistogram(values.subarray(0, length), mesh, settings, 0);
  // The mesh's own numbers give each mesh other stretches, whatever its name or its place in a data set.
  const random = seededRandom(
    seed,
    mesh.indices.length,
    ...new Int32Array(Float32Array.from(mesh.moments.extents).buffer),
  );
  // Stretching a turned box along the file's axes would skew it, and no real box is like that.
  const axes = settings.stretched?.axes === 'walls' ? wallAxes(mesh) : FILE_AXES;
  for (let copy = 1; copy <= copies; copy++) {
    const stretched = transformMesh(
      mesh,
      stretchAlong(
        axes,
        axes.map(() => 1 + amount * (2 * random() - 1)),
      ),
    );
    fillHistogram(
      values.subarray(copy * length, (copy + 1) * length),
      { ...mesh, ...stretched, moments: surfaceMoments(stretched) },
      settings,
      copy,
    );
  }
  return values;
}
