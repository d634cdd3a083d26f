// Point-to-plane iterative closest points (Chen and Medioni 1992), with a scale.
import { range } from '../base/arrays.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import type { Vector } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { along, cross, dot } from '../mesh/vector.js';

const POINTS = 96;
const MAX_ROUNDS = 12;
/** Three for the turn, three for the shift and one for the scale. */
const UNKNOWNS = 7;
/** Holds still what a symmetry leaves free, such as a cylinder's roll. */
const DAMPING = 1e-3 * POINTS;
/** A round that leaves this share of the mean distance is the last. */
const STALLED = 0.8;
const EXACT = 2e-6;

/** Cayley's formula makes the small turn an exact rotation. */
function placementOf([x, y, z, shiftX, shiftY, shiftZ, growth]: number[]): Placement {
  const half: Vector = [x / 2, y / 2, z / 2];
  const turned = (vector: Vector) =>
    along(vector, along(cross(half, vector), cross(half, cross(half, vector)), 1), 2 / (1 + dot(half, half)));
  const columns = range(3).flatMap((axis) => [
    ...along([0, 0, 0], turned(IDENTITY.slice(4 * axis, 4 * axis + 3) as Vector), Math.exp(growth)),
    0,
  ]);
  return [...columns, shiftX, shiftY, shiftZ, 1];
}

export function putPlacement(kernels: Kernels, placement: Placement): Address {
  return kernels.put(new Float32Array(placement));
}

/** Normal equations with nothing added yet. */
export function emptySystem(kernels: Kernels): Address {
  return kernels.put(new Float64Array(UNKNOWNS * (UNKNOWNS + 1)));
}

/** The pose after the step that solves `system`. */
export function stepped(
  kernels: Kernels,
  system: Address,
  pose: Placement,
  { damping = DAMPING, keepsScale = false } = {},
): Placement {
  const step = kernels.solveStep(system, keepsScale ? UNKNOWNS - 1 : UNKNOWNS, damping);
  return compose(placementOf([...kernels.view(Float64Array, step, UNKNOWNS)]), pose);
}

/** Moves `start` so that the samples lie closer to the tree's mesh. Also gives their mean distance from it then. */
export function refinePose(
  kernels: Kernels,
  tree: Address,
  samples: Address,
  start: Placement,
): { pose: Placement; meanGap: number } {
  let best = { pose: start, meanGap: Infinity };
  for (let round = 0, pose = start; round < MAX_ROUNDS; round++) {
    const system = emptySystem(kernels);
    const meanGap = kernels.addNearest(
      system,
      kernels.nearestPoints(tree, samples, POINTS, putPlacement(kernels, pose)),
      POINTS,
    );
    const isLast = meanGap < EXACT || !(meanGap < STALLED * best.meanGap);
    if (meanGap < best.meanGap) best = { pose, meanGap };
    if (isLast) break;
    pose = stepped(kernels, system, pose);
  }
  return best;
}
