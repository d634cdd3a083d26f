// Kavan, Collins, Žára and O'Sullivan (2008), "Geometric skinning with approximate dual quaternion blending". Unlike a
// linear blend, it keeps a bent limb's thickness. What is not rigid in a joint is blended linearly first.
import type { Vector } from './mesh.js';
import { transpose } from './placements.js';
import { compose, IDENTITY, type Placement } from './scene.js';
import { SkinnedVertices } from './skin.js';
import { along, cross, dot, unit } from './vector.js';

/** A joint, and how much it moves each of some vertices. */
export interface Influence {
  joint: Placement;
  vertices: ArrayLike<number>;
  weights: ArrayLike<number>;
}

/** A rotation's x, y, z and w, and then the same of its dual part. */
const WIDTH = 8;

/** A joint as a rigid motion after a stretch. */
function split(joint: Placement): { motion: number[]; stretch: Placement } {
  const [first, second, shift] = [0, 4, 12].map((at) => joint.slice(at, at + 3) as Vector);
  const z = unit(cross(first, second));
  const x = unit(first);
  const y = cross(z, x);
  // Each row is the quaternion times four times one of its parts, and the longest has lost the fewest digits.
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const [longest] = rows.sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
  const turn = longest.map((value) => value / Math.hypot(...longest));
  const axis = turn.slice(0, 3) as Vector;
  const dual = [...along(cross(shift, axis), shift, turn[3]), -dot(shift, axis)].map((value) => value / 2);
  const unturn = transpose([...x, 0, ...y, 0, ...z, 0, 0, 0, 0, 1]);
  return { motion: [...turn, ...dual], stretch: compose(unturn, [...joint.slice(0, 12), 0, 0, 0, 1]) };
}

/**
 * Moves `positions`, which a linear blend of the same joints gave, towards where dual quaternions put them: each vertex
 * by its share, from 0 to 1.
 */
export function blendDualQuaternions(
  positions: Float64Array,
  rest: Float64Array,
  influences: Influence[],
  shares: ArrayLike<number>,
): void {
  const motions = new Float64Array((WIDTH * rest.length) / 3);
  const stretched = new SkinnedVertices(rest);
  for (const { joint, vertices, weights } of influences) {
    const { motion, stretch } = split(joint);
    for (let at = 0; at < vertices.length; at++) {
      const start = WIDTH * vertices[at];
      stretched.add(vertices[at], stretch, weights[at]);
      // A quaternion and its negative are one rotation, and only those on one side may be added.
      let side = 0;
      for (let k = 0; k < 4; k++) side += motions[start + k] * motion[k];
      for (let k = 0; k < WIDTH; k++) motions[start + k] += (side < 0 ? -1 : 1) * weights[at] * motion[k];
    }
  }
  const points = stretched.finish(IDENTITY);
  for (let vertex = 0; 3 * vertex < rest.length; vertex++) {
    const blend = [...motions.subarray(WIDTH * vertex, WIDTH * (vertex + 1))];
    const length = Math.hypot(...blend.slice(0, 4));
    // It has no weight, or a joint that is scaled flat.
    if (!(length > 0)) continue;
    const [x, y, z, w, dualX, dualY, dualZ, dualW] = blend.map((value) => value / length);
    const [axis, dual, point] = [
      [x, y, z],
      [dualX, dualY, dualZ],
      [...points.subarray(3 * vertex, 3 * vertex + 3)],
    ] as Vector[];
    const turned = along(point, cross(axis, along(cross(axis, point), point, w)), 2);
    const moved = along(turned, along(along(cross(axis, dual), dual, w), axis, -dualW), 2);
    for (let k = 0; k < 3; k++) positions[3 * vertex + k] += shares[vertex] * (moved[k] - positions[3 * vertex + k]);
  }
}
