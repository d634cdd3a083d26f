// Tabia, Colot, Daoudi and Vandeborre, "Non-rigid 3D shape classification using bag-of-feature techniques",
// section 2.1: feature points at a shape's extremities, each with a histogram of geodesic distances.
import { argMax, range, sum } from '../base/arrays.js';
import { checkChoice, checkInteger, checkNumber } from '../base/errors.js';
import type { Address } from '../kernels/kernels.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { type EvenMesh, remesh, WEIGHTINGS, type Weighting } from '../mesh/remesh.js';

import type { DescriptorOptions } from './options.js';

export const PATCH_OPTIONS = ['preset', 'epsilon', 'bins', 'weighting', 'vertices'] as const;

export interface PatchSettings {
  epsilon: number;
  bins: number;
  weighting: Weighting;
  vertices: number;
  /** Whether each row ends with the area over the squared diameter, and the radius over the diameter. */
  proportions: boolean;
}

/** Each row starts with its point's x, y and z. */
export const POINT_COLUMNS = 3;
const PROPORTION_COLUMNS = 2;
/** As a share of ε. More loses ears and horns. */
const PEAK_REACH = 0.8;
/** A sponge has an extremum in every pore. The most outlying ones are kept. */
const MAX_PATCHES = 64;
/** The search for the farthest pair nearly always settles in three sweeps. */
const MAX_SWEEPS = 6;
/** It has settled when a sweep adds less than this share. */
const SETTLED_GAIN = 1.01;

export function patchSettings(options: DescriptorOptions): PatchSettings {
  const { preset, epsilon = 0.1, weighting = preset === 'paper' ? 'vertices' : 'area', vertices = 1000 } = options;
  const bins = (options.bins ?? 32) as number;
  checkChoice('preset', preset, ['paper']);
  checkNumber('epsilon', epsilon, 0.001, 0.5);
  checkInteger('bins', bins, 2, 1024);
  checkChoice('weighting', weighting, WEIGHTINGS);
  checkInteger('vertices', vertices, 100, 20_000);
  return { epsilon, bins, weighting, vertices, proportions: false };
}

export function patchColumns({ bins, proportions }: PatchSettings): number {
  return POINT_COLUMNS + bins + (proportions ? PROPORTION_COLUMNS : 0);
}

interface Surface extends EvenMesh {
  fans: Address;
}

function sweep(
  kernels: Kernels,
  { fans, positions, vertices }: Surface,
  source: number,
  limit = Infinity,
): Float64Array {
  return withKernels(() =>
    kernels.view(Float64Array, kernels.marchFrom(fans, positions, vertices, source, limit), vertices).slice(),
  );
}

/** The paper's f₁ and f₂: distances from the ends of the farthest pair, found by sweeping from end to end. */
function farthestPair(
  kernels: Kernels,
  surface: Surface,
): { ends: number[]; fields: Float64Array[]; diameter: number } {
  const points = kernels.view(Float32Array, surface.positions, 3 * surface.vertices);
  const outermost = argMax(
    range(surface.vertices).map(
      (vertex) => points[3 * vertex] ** 2 + points[3 * vertex + 1] ** 2 + points[3 * vertex + 2] ** 2,
    ),
  );
  const ends = [outermost];
  const fields = [sweep(kernels, surface, outermost)];
  for (let sweeps = 2; ; sweeps++) {
    const end = argMax(fields[0]);
    const diameter = fields[0][end];
    ends.unshift(end);
    fields.unshift(sweep(kernels, surface, end));
    if (fields[0][argMax(fields[0])] <= SETTLED_GAIN * diameter || sweeps === MAX_SWEEPS) {
      return { ends: ends.slice(0, 2), fields: fields.slice(0, 2), diameter };
    }
  }
}

/** A ridge that runs across an uneven mesh has a false extremum at every other vertex, so each must top `reach`. */
function extrema(kernels: Kernels, surface: Surface, field: Float64Array, reach: number): number[] {
  const { fans, vertices } = surface;
  const isExtremum = kernels.view(Uint8Array, kernels.markExtrema(fans, vertices, kernels.put(field)), vertices);
  return range(vertices)
    .filter((vertex) => isExtremum[vertex])
    .filter(
      (vertex) =>
        field[vertex] === 0 || topsItsSurroundings(field, vertex, sweep(kernels, surface, vertex, reach), reach),
    );
}

function topsItsSurroundings(field: Float64Array, vertex: number, distances: Float64Array, reach: number): boolean {
  for (let other = 0; other < field.length; other++)
    if (distances[other] < reach && field[other] > field[vertex]) return false;
  return true;
}

/** Each weight is shared between the two nearest bins, since a vertex stands for a patch of surface. */
function histogram(field: Float64Array, weights: Float32Array, diameter: number, bins: number): Float32Array {
  const shares = new Float32Array(bins + 1);
  const scale = diameter > 0 ? bins / diameter : 0;
  const total = sum(weights);
  for (let vertex = 0; vertex < field.length; vertex++) {
    const place = Math.max(0, Math.min(bins - 1, field[vertex] * scale - 0.5));
    const bin = Math.floor(place);
    shares[bin] += ((1 - (place - bin)) * weights[vertex]) / total;
    shares[bin + 1] += ((place - bin) * weights[vertex]) / total;
  }
  return shares.subarray(0, bins);
}

/** One row for each feature point: its place in the file's coordinates, and its histogram. Never empty. */
export function geodesicPatches(mesh: CleanMesh, settings: PatchSettings): Float32Array {
  const { epsilon, bins, weighting, vertices } = settings;
  return withKernels((kernels) => {
    const even = remesh(kernels, mesh, vertices, weighting);
    const surface = { ...even, fans: kernels.buildFans(even.positions, even.vertices, even.indices, even.faces) };
    const { ends, fields, diameter } = farthestPair(kernels, surface);
    const reach = epsilon * diameter;
    const [firsts, seconds] = fields.map((field) => extrema(kernels, surface, field, PEAK_REACH * reach));
    const outlying = (vertex: number) => fields[0][vertex] + fields[1][vertex];

    const features = ends.map((vertex, k) => ({ vertex, field: fields[k] }));
    for (const vertex of firsts.sort((a, b) => outlying(b) - outlying(a))) {
      if (features.length === MAX_PATCHES) break;
      if (features.some(({ field }) => field[vertex] <= reach)) continue;
      const around = sweep(kernels, surface, vertex, reach);
      if (seconds.some((other) => around[other] < reach))
        features.push({ vertex, field: sweep(kernels, surface, vertex) });
    }

    const weights = kernels.view(Float32Array, even.weights, even.vertices);
    const points = kernels.view(Float32Array, even.positions, 3 * even.vertices);
    const { area, radius } = mesh.moments;
    const length = Math.max(diameter * even.unit, radius);
    const proportions = settings.proportions ? [area / length ** 2, radius / length] : [];
    const rows = new Float32Array(features.length * patchColumns(settings));
    for (const [row, { vertex, field }] of features.entries()) {
      const point = mesh.origin.map((origin, axis) => origin + even.unit * points[3 * vertex + axis]);
      rows.set([...point, ...histogram(field, weights, diameter, bins), ...proportions], row * patchColumns(settings));
    }
    return rows;
  });
}
