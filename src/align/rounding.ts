// How far saving a mesh may have moved its vertices.
import { evenlyAmong, range } from '../base/arrays.js';
import type { Mesh, Vector } from '../mesh/mesh.js';
import { along, cross, unit } from '../mesh/vector.js';

/** Text formats write six significant digits or more. Far from the origin that is believed only up to a share of the width. */
const SIX_DIGITS = 5e-6;
const MOST_FROM_DIGITS = 3e-5;
const FLOAT32 = 2 ** -24;
/** A grid that is coarser than this share of the width has changed the shape. */
const COARSEST_GRID = 1e-3;
const DECIMAL_STEPS = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6];
const SAMPLED_FACES = 128;
/** A design may have round coordinates too, but not on this many faces at odd angles. */
const LEAST_OBLIQUE_FACES = 10;

/** Whether a triangle faces neither along an axis nor at 45° between axes. */
function isOblique([a, b, c]: Vector[]): boolean {
  const sizes = unit(cross(along(b, a, -1), along(c, a, -1))).map(Math.abs);
  const largest = Math.max(...sizes);
  return sizes.some((size) => size > 1e-3 && size < largest - 1e-3);
}

/** The greatest distance, in the file's units, between a vertex as saved and as designed. */
export function roundingOf({ positions, indices, origin, width }: Mesh): number {
  const faces = evenlyAmong(indices.length / 3, SAMPLED_FACES).map((face) =>
    range(3).map(
      (corner) => origin.map((shift, axis) => shift + positions[3 * indices[3 * face + corner] + axis]) as Vector,
    ),
  );
  const reach = Math.max(...origin.map(Math.abs)) + width / 2;
  const isOnGrid = (round: (value: number) => number, noise: number) =>
    faces.every((face) => face.every((point) => point.every((value) => Math.abs(value - round(value)) <= noise)));
  const errors = [Math.min(SIX_DIGITS * reach, MOST_FROM_DIGITS * width)];
  if (FLOAT32 * reach > errors[0] && isOnGrid(Math.fround, FLOAT32 * width))
    errors.push(Math.min(FLOAT32 * reach, COARSEST_GRID * width));
  const step = DECIMAL_STEPS.find(
    (size) =>
      size / 2 > errors[0] &&
      size <= COARSEST_GRID * width &&
      isOnGrid((value) => size * Math.round(value / size), Math.min(size / 10, 4 * FLOAT32 * reach)),
  );
  if (step && faces.filter(isOblique).length >= LEAST_OBLIQUE_FACES) errors.push(step / 2);
  return Math.sqrt(3) * Math.max(...errors);
}
