// Two surfaces in the kernels' memory. A pose takes the frame of `from` to that of `to`, and lengths are in the latter.
import type { Address, Kernels } from '../kernels/kernels.js';
import type { Placement } from '../mesh/scene.js';
import { inverted, scaleOf } from './placements.js';
import { putPlacement } from './refine.js';
import { LANDMARKS, SAMPLES, type Surface } from './surface.js';

/** Puts each array into the kernels' memory on first use. It lasts as long as the `withKernels` that made it. */
export class LoadedSurface {
  private readonly addresses = new Map<string, Address>();

  constructor(
    private readonly kernels: Kernels,
    readonly surface: Surface,
  ) {}

  put(name: 'tree' | 'chords' | 'samples' | 'landmarks'): Address {
    if (!this.addresses.has(name)) this.addresses.set(name, this.kernels.put(this.surface[name]));
    return this.addresses.get(name) as Address;
  }

  /** Some corners and some points spread over the area, as `measureResiduals` takes them. */
  probes(corners: number, samples: number): { address: Address; count: number } {
    const name = `${corners} ${samples}`;
    if (!this.addresses.has(name))
      this.addresses.set(name, this.kernels.pickProbes(this.put('tree'), this.put('chords'), corners, samples));
    const address = this.addresses.get(name) as Address;
    return { address, count: this.kernels.view(Float32Array, address, 1)[0] };
  }
}

export interface SurfacePair {
  kernels: Kernels;
  from: LoadedSurface;
  to: LoadedSurface;
}

export function loadPair(kernels: Kernels, from: Surface, to: Surface): SurfacePair {
  return { kernels, from: new LoadedSurface(kernels, from), to: new LoadedSurface(kernels, to) };
}

/** One mesh laid on the other. `unit` is the length that 1 stands for in the other's frame. */
export interface Direction {
  own: LoadedSurface;
  other: LoadedSurface;
  placement: Address;
  unit: number;
}

export function bothWays({ kernels, from, to }: SurfacePair, pose: Placement): Direction[] {
  return [
    { own: from, other: to, placement: putPlacement(kernels, pose), unit: 1 },
    { own: to, other: from, placement: putPlacement(kernels, inverted(pose)), unit: scaleOf(pose) },
  ];
}

/** Distances below this are float32's rounding. */
const RESOLUTION = 1e-5;

/** The greatest distance of a landmark of either surface from the other. It stops past `limit`. */
export function farthestLandmark(pair: SurfacePair, pose: Placement, limit = Infinity): number {
  let gap = RESOLUTION;
  for (const { own, other, placement, unit } of bothWays(pair, pose))
    gap =
      unit *
      pair.kernels.farthestPoint(
        other.put('tree'),
        own.put('landmarks'),
        LANDMARKS,
        placement,
        gap / unit,
        limit / unit,
      );
  return gap;
}

/** The same for every corner and centre, and for samples over the area. */
export function greatestGap(pair: SurfacePair, pose: Placement, limit = Infinity): number {
  let gap = farthestLandmark(pair, pose, limit);
  const shared = [pair.from, pair.to].map(({ surface }) =>
    pair.kernels.put(new Uint8Array(surface.mesh.indices.length / 3)),
  );
  for (const [side, { own, other, placement, unit }] of bothWays(pair, pose).entries()) {
    const { area, radius } = own.surface.mesh.moments;
    const density = (SAMPLES * radius ** 2) / area;
    gap =
      unit *
      pair.kernels.farthestFace(
        other.put('tree'),
        shared[1 - side],
        own.put('tree'),
        shared[side],
        placement,
        density,
        gap / unit,
        limit / unit,
      );
  }
  return gap;
}

/** The mean distance of the landmarks of each from the other, where none counts for more than `cap`. */
export function landmarkGap(pair: SurfacePair, pose: Placement, cap: number): number {
  const [forwards, backwards] = bothWays(pair, pose).map(
    ({ own, other, placement, unit }) =>
      unit * pair.kernels.meanGap(other.put('tree'), own.put('landmarks'), LANDMARKS, placement, cap / unit, Infinity),
  );
  return (forwards + backwards) / 2;
}

/** The mean distance of each surface from the other, over `count` samples, where none counts for more than `cap`. */
export function meanGaps(pair: SurfacePair, pose: Placement, count = SAMPLES, cap = Infinity): number[] {
  return bothWays(pair, pose).map(
    ({ own, other, placement, unit }) =>
      unit * pair.kernels.meanGap(other.put('tree'), own.put('samples'), count, placement, cap / unit, Infinity),
  );
}
