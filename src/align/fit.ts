// Whether two aligned meshes are one surface.
import type { Address } from '../kernels/kernels.js';
import type { Placement } from '../mesh/scene.js';
import { movedPatches } from './moved-patches.js';
import { bothWays, type SurfacePair } from './pair.js';
import { wobbleOf } from './slack.js';

/** The slack and the wobble in one direction, as the kernels take them. */
export function putAllowed({ kernels, to: { surface } }: SurfacePair, slack: number, unit: number): Address {
  return kernels.put(Float32Array.of(slack / unit, wobbleOf(surface) / unit));
}

/** Whether every corner, centre and sample of each is on the other, within the sag of the chords at that place. */
export function fitsWithinChords(pair: SurfacePair, pose: Placement, slack: number): boolean {
  const fits = bothWays(pair, pose).every(
    ({ own, other, placement, unit }) =>
      pair.kernels.firstMisfit(
        own.put('tree'),
        own.put('chords'),
        other.put('tree'),
        other.put('chords'),
        placement,
        putAllowed(pair, slack, unit),
        0,
      ) < 0,
  );
  return fits && movedPatches(pair, pose, slack).flat().length === 0;
}
