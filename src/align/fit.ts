// Whether two aligned meshes are one surface.
import type { Address } from '../kernels/kernels.js';
import type { Placement } from '../mesh/scene.js';
import { bothWays, type SurfacePair } from './pair.js';
import { movedPatches } from './polish.js';
import { DEFAULT_TOLERANCE } from './relation.js';
import type { Surface } from './surface.js';

/** The arithmetic of reading, welding and aligning is this exact, as a share of the diagonal. */
const ARITHMETIC = 1e-5;
/** Exporters and compressed formats move a surface by up to this share of the diagonal, and this many millimetres. */
const EXPORTING = 5e-5;
const EXPORTING_MILLIMETRES = 0.01;
/** On a curved face they move single vertices by up to this much, since a CAD model's own edges are no more exact. */
const WOBBLE = 2e-4;
const WOBBLE_MILLIMETRES = 0.03;

/** Distances in the frame of `to` that are no difference, even on a flat face. */
export interface Slack {
  usual: number;
  /** Without the exporters' share. */
  strict: number;
}

export function slackOf(from: Surface, to: Surface, tolerance = DEFAULT_TOLERANCE): Slack {
  const strict = ARITHMETIC * to.diagonal + from.rounding + to.rounding + tolerance / to.radius;
  return { strict, usual: strict + Math.min(EXPORTING * to.diagonal, EXPORTING_MILLIMETRES / to.radius) };
}

/** The slack and the wobble in one direction, as the kernels take them. */
export function putAllowed({ kernels, to: { surface } }: SurfacePair, slack: number, unit: number): Address {
  const wobble = Math.min(WOBBLE * surface.diagonal, WOBBLE_MILLIMETRES / surface.radius);
  return kernels.put(Float32Array.of(slack / unit, wobble / unit));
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
