// Point-to-plane iterative closest points (Chen and Medioni 1992), with a scale.
import { range, sum } from '../base/arrays.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import { inverseFactor } from '../learn/cholesky.js';
import { createMatrix } from '../learn/matrix.js';
import type { Vector } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { along, cross, dot } from '../mesh/vector.js';

const POINTS = 96;
const MAX_ROUNDS = 12;
/** Three for the turn, three for the shift and one for the scale. */
const UNKNOWNS = 7;
const RECORD = 12;
/** Holds still what a symmetry leaves free, such as a cylinder's roll. */
const DAMPING = 1e-3;
/** A round that leaves this share of the mean distance is the last. */
const STALLED = 0.7;
const EXACT = 2e-6;

function bestStep(records: Float32Array): number[] {
  const normal = createMatrix(UNKNOWNS, UNKNOWNS);
  const pull = new Float64Array(UNKNOWNS);
  for (let at = 0; at < records.length; at += RECORD) {
    const [point, offset, face] = [at, at + 4, at + 8].map(
      (start): Vector => [records[start], records[start + 1], records[start + 2]],
    );
    const direction = along([0, 0, 0], face, 1 / (Math.sqrt(dot(face, face)) || 1));
    const slopes = [...cross(point, direction), ...direction, dot(point, direction)];
    for (let i = 0; i < UNKNOWNS; i++) {
      pull[i] -= slopes[i] * dot(offset, direction);
      for (let j = 0; j <= i; j++) normal.data[i * UNKNOWNS + j] += slopes[i] * slopes[j];
    }
  }
  for (let i = 0; i < UNKNOWNS; i++) normal.data[i * UNKNOWNS + i] += DAMPING * POINTS;
  const { data } = inverseFactor(normal);
  const all = range(UNKNOWNS);
  const half = all.map((j) => sum(all.map((i) => data[i * UNKNOWNS + j] * pull[i])));
  return all.map((i) => sum(all.map((j) => data[i * UNKNOWNS + j] * half[j])));
}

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

/** Moves `start` so that the samples lie closer to the tree's mesh. Also gives their mean distance from it then. */
export function refinePose(
  kernels: Kernels,
  tree: Address,
  samples: Address,
  start: Placement,
): { pose: Placement; meanGap: number } {
  let best = { pose: start, meanGap: Infinity };
  for (let round = 0, pose = start; round < MAX_ROUNDS; round++) {
    const records = kernels
      .view(
        Float32Array,
        kernels.nearestPoints(tree, samples, POINTS, kernels.put(Float32Array.from(pose))),
        RECORD * POINTS,
      )
      .slice();
    const meanGap =
      sum(
        range(POINTS).map((k) =>
          Math.sqrt(records[RECORD * k + 4] ** 2 + records[RECORD * k + 5] ** 2 + records[RECORD * k + 6] ** 2),
        ),
      ) / POINTS;
    const isLast = meanGap < EXACT || !(meanGap < STALLED * best.meanGap);
    if (meanGap < best.meanGap) best = { pose, meanGap };
    if (isLast) break;
    pose = compose(placementOf(bestStep(records)), pose);
  }
  return best;
}
