// Tabia, Colot, Daoudi and Vandeborre, "Non-rigid 3D shape classification using bag-of-feature techniques",
// section 2.1: feature points at a shape's extremities, each with a histogram of geodesic distances.
import { argMax } from '../base/arrays.js';
import { checkChoice, checkInteger, checkNumber } from '../base/errors.js';
import { type Address, type Kernels, withKernels } from '../kernels/kernels.js';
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
  /** There if an extremum need only top its neighbours, as in the paper, and not all that is near it. */
  everyExtremum?: true;
}

/** Each row starts with its point's x, y and z. */
export const POINT_COLUMNS = 3;
const PROPORTION_COLUMNS = 2;
/** As a share of ε. More loses ears and horns. */
const PEAK_REACH = 0.8;
/** The paper gives no ε. With every extremum counted, this one measured best. */
const PAPER_EPSILON = 0.15;
/** A sponge has an extremum in every pore. The most outlying ones are kept. */
const MAX_PATCHES = 64;
/** The search for the farthest pair nearly always settles in three sweeps. */
const MAX_SWEEPS = 6;
/** It has settled when a sweep adds less than this share. */
const SETTLED_GAIN = 1.01;

export function patchSettings(options: DescriptorOptions): PatchSettings {
  const { preset, vertices = 1000 } = options;
  const isPaper = preset === 'paper';
  const { epsilon = isPaper ? PAPER_EPSILON : 0.1, weighting = isPaper ? 'vertices' : 'area' } = options;
  const bins = (options.bins ?? 32) as number;
  checkChoice('preset', preset, ['paper']);
  checkNumber('epsilon', epsilon, 0.001, 0.5);
  checkInteger('bins', bins, 2, 1024);
  checkChoice('weighting', weighting, WEIGHTINGS);
  checkInteger('vertices', vertices, 100, 20_000);
  return { epsilon, bins, weighting, vertices, proportions: false, ...(isPaper && { everyExtremum: true }) };
}

export function patchColumns({ bins, proportions }: PatchSettings): number {
  return POINT_COLUMNS + bins + (proportions ? PROPORTION_COLUMNS : 0);
}

interface MarchableMesh extends EvenMesh {
  /** The faces round each vertex, over which distances spread. */
  fans: Address;
}

/** A vertex, and where the kernels hold the distance from it to every vertex. */
interface DistanceField {
  source: number;
  address: Address;
}

function sweep(
  kernels: Kernels,
  { fans, positions, vertices }: MarchableMesh,
  source: number,
  limit = Infinity,
): DistanceField {
  return { source, address: kernels.marchFrom(fans, positions, vertices, source, limit) };
}

function distancesOf(kernels: Kernels, { vertices }: MarchableMesh, { address }: DistanceField): Float64Array {
  return kernels.view(Float64Array, address, vertices);
}

/** The paper's f₁ and f₂: distances from the ends of the farthest pair, found by sweeping from end to end. */
function farthestPair(kernels: Kernels, surface: MarchableMesh): { ends: DistanceField[]; diameter: number } {
  const sweepToEnd = (source: number) => {
    const field = sweep(kernels, surface, source);
    const distances = distancesOf(kernels, surface, field);
    const end = argMax(distances);
    return { field, end, length: distances[end] };
  };
  let last = sweepToEnd(kernels.outermostVertex(surface.positions, surface.vertices));
  for (let sweeps = 2; ; sweeps++) {
    const next = sweepToEnd(last.end);
    if (next.length <= SETTLED_GAIN * last.length || sweeps === MAX_SWEEPS)
      return { ends: [next.field, last.field], diameter: last.length };
    last = next;
  }
}

function extremaOf(kernels: Kernels, { fans, vertices }: MarchableMesh, { address }: DistanceField): number[] {
  const list = kernels.view(Int32Array, kernels.listExtrema(fans, vertices, address), vertices + 1);
  return Array.from(list.subarray(1, 1 + list[0]));
}

/** The two ends, and each extremum of f₁ that is within `reach` of one of f₂ and of no feature point before it. */
function featurePoints(
  kernels: Kernels,
  surface: MarchableMesh,
  ends: DistanceField[],
  reach: number,
  peakReach: number,
): DistanceField[] {
  const { fans, positions, vertices } = surface;
  const at = (field: DistanceField, vertex: number) => distancesOf(kernels, surface, field)[vertex];
  // A ridge that runs across an uneven mesh has a false extremum at every other vertex. This test costs a short sweep,
  // so it comes after the others.
  const isPeak = (field: DistanceField, vertex: number) =>
    peakReach === 0 ||
    at(field, vertex) === 0 ||
    kernels.topsSurroundings(fans, positions, vertices, field.address, vertex, peakReach);
  const [firsts, seconds] = ends.map((field) => extremaOf(kernels, surface, field));
  const hasPartner = (vertex: number) =>
    withKernels(() => {
      const around = distancesOf(kernels, surface, sweep(kernels, surface, vertex, reach));
      return seconds.filter((other) => around[other] < reach).some((other) => isPeak(ends[1], other));
    });

  const [f1, f2] = ends.map((field) => distancesOf(kernels, surface, field));
  firsts.sort((a, b) => f1[b] + f2[b] - (f1[a] + f2[a]));
  const features = [...ends];
  for (const vertex of firsts) {
    if (features.length === MAX_PATCHES) break;
    if (features.some((field) => at(field, vertex) <= reach)) continue;
    if (isPeak(ends[0], vertex) && hasPartner(vertex)) features.push(sweep(kernels, surface, vertex));
  }
  return features;
}

/** One row for each feature point: its place in the file's coordinates, and its histogram. Never empty. */
export function geodesicPatches(mesh: CleanMesh, settings: PatchSettings): Float32Array {
  const { epsilon, bins, weighting, vertices } = settings;
  return withKernels((kernels) => {
    const even = remesh(kernels, mesh, vertices, weighting);
    const surface = { ...even, fans: kernels.buildFans(even.positions, even.vertices, even.indices, even.faces) };
    const { ends, diameter } = farthestPair(kernels, surface);
    const reach = epsilon * diameter;
    const features = featurePoints(kernels, surface, ends, reach, settings.everyExtremum ? 0 : PEAK_REACH * reach);

    const { area, radius } = mesh.moments;
    const length = Math.max(diameter * even.unit, radius);
    const proportions = settings.proportions ? [area / length ** 2, radius / length] : [];
    const columns = patchColumns(settings);
    const rows = new Float32Array(features.length * columns);
    features.forEach(({ source, address }, feature) => {
      const row = rows.subarray(feature * columns);
      const histogram = kernels.fieldHistogram(address, even.weights, even.vertices, diameter, bins);
      const points = kernels.view(Float32Array, even.positions, 3 * even.vertices);
      row.set(mesh.origin.map((origin, axis) => origin + even.unit * points[3 * source + axis]));
      row.set(kernels.view(Float32Array, histogram, bins), POINT_COLUMNS);
      row.set(proportions, POINT_COLUMNS + bins);
    });
    return rows;
  });
}
