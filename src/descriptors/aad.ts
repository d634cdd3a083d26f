// The Absolute Angle-Distance histogram of Ohbuchi, Minamitani and Takei (2005), as section 3.1 of Low's "3D object
// classification using shape distributions and deep learning" sets it. With one angle bin it is Osada et al.'s D2.
import { range } from '../base/arrays.js';
import { checkChoice, checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom, shuffled } from '../base/random.js';
import { type Address, type Kernels, withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { FILE_AXES, wallAxes } from '../mesh/frame.js';
import { loadMesh } from '../mesh/loaded.js';
import type { Vector } from '../mesh/mesh.js';
import { type Moments, principalAxes, surfaceMoments } from '../mesh/moments.js';
import { sampleByArea } from '../mesh/sample.js';
import { stretchAlong, transformMesh } from '../mesh/transform.js';
import type { CleanCloud } from '../points/clean-cloud.js';
import { sampleCloud, stretchCloud } from '../points/sample.js';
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

/** A mesh or a cloud, as the histogram needs it. */
interface Sampler {
  /** Tells it from other shapes. */
  seeds: number[];
  walls(): Vector[];
  /** Samples it, after scaling by each factor along its axis, if any are given. */
  sample(kernels: Kernels, count: number, seed: number, stretch?: { axes: Vector[]; factors: number[] }): Address;
}

function seedsOf(length: number, { extents }: Moments): number[] {
  return [length, ...new Int32Array(Float32Array.from(extents).buffer)];
}

/** Each histogram sums to 1, and has a row for each distance bin. */
function histograms(shape: Sampler, { points, pairs, bins, stretched }: AadSettings): Float32Array {
  const length = bins[0] * bins[1];
  const { copies = 0, amount = 0, seed = 0 } = stretched ?? {};
  const values = new Float32Array((1 + copies) * length);
  // The shape's own numbers give each shape other stretches, whatever its name or its place in a data set.
  const random = seededRandom(seed, ...shape.seeds);
  // Stretching a turned box along the file's axes would skew it, and no real box is like that.
  const axes = stretched?.axes === 'walls' ? shape.walls() : FILE_AXES;
  for (let copy = 0; copy <= copies; copy++) {
    const stretch = copy > 0 ? { axes, factors: axes.map(() => 1 + amount * (2 * random() - 1)) } : undefined;
    withKernels((kernels) => {
      const sampled = shape.sample(kernels, points, copy, stretch);
      const address = kernels.pairHistogram(sampled, points, kernels.put(randomOrder(points)), pairs, bins[0], bins[1]);
      const counts = kernels.view(Int32Array, address, length);
      for (let bin = 0; bin < length; bin++) values[copy * length + bin] = counts[bin] / pairs;
    });
  }
  return values;
}

export function aad(mesh: CleanMesh, settings: AadSettings): Float32Array {
  const sample: Sampler['sample'] = (kernels, count, seed, stretch) => {
    const own = stretch ? transformMesh(mesh, stretchAlong(stretch.axes, stretch.factors)) : mesh;
    const { area } = stretch ? surfaceMoments(own) : mesh.moments;
    return sampleByArea(kernels, loadMesh(kernels, own), area, count, seed);
  };
  return histograms(
    { seeds: seedsOf(mesh.indices.length, mesh.moments), walls: () => wallAxes(mesh), sample },
    settings,
  );
}

/** A cloud's normals are too rough to show its walls, so its principal axes stand for them. */
export function cloudAad(cloud: CleanCloud, settings: AadSettings): Float32Array {
  const { moments, reaches } = cloud;
  const sample: Sampler['sample'] = (kernels, count, seed, stretch) =>
    kernels.put(sampleCloud(stretch ? stretchCloud(cloud, stretch.axes, stretch.factors) : cloud, count, seed));
  return histograms(
    { seeds: seedsOf(reaches.length, moments), walls: () => principalAxes(moments.covariance), sample },
    settings,
  );
}
