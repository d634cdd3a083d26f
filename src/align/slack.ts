// The distances that saving and exporting explain.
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

export function wobbleOf(surface: Surface): number {
  return Math.min(WOBBLE * surface.diagonal, WOBBLE_MILLIMETRES / surface.radius);
}
