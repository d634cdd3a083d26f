// Most copies were only moved or converted, and still list the same vertices in the same order. They need no search.
import { argMax, evenlyAmong } from '../base/arrays.js';
import type { Placement } from '../mesh/scene.js';
import { cross } from '../mesh/vector.js';
import { between, frameOf } from './placements.js';
import type { Surface } from './surface.js';

const ANCHORS = 64;

export function haveSameFaces({ mesh: { indices: own } }: Surface, { mesh: { indices: other } }: Surface): boolean {
  if (own.length !== other.length) return false;
  for (let corner = 0; corner < own.length; corner++) if (own[corner] !== other[corner]) return false;
  return true;
}

/** The rotation that takes two far vertices of `from` to those of the same numbers, if the two have the same faces. */
export function sameOrderPose(from: Surface, to: Surface): Placement | undefined {
  if (!haveSameFaces(from, to)) return undefined;
  const anchors = evenlyAmong(from.vertices.length / 3, ANCHORS);
  const points = anchors.map((vertex) => from.vertex(vertex));
  const first = argMax(points.map((point) => Math.hypot(...point)));
  const second = argMax(points.map((point) => Math.hypot(...cross(point, points[first]))));
  return between(
    frameOf(points[first], points[second]),
    frameOf(to.vertex(anchors[first]), to.vertex(anchors[second])),
  );
}

/** The distances between the placed vertices of `from` and those of their numbers in `to`. No face is farther off. */
export function vertexGaps({ vertices: own }: Surface, { vertices: other }: Surface, m: Placement) {
  let [greatest, total] = [0, 0];
  for (let at = 0; at < own.length; at += 3) {
    const x = m[0] * own[at] + m[4] * own[at + 1] + m[8] * own[at + 2] - other[at];
    const y = m[1] * own[at] + m[5] * own[at + 1] + m[9] * own[at + 2] - other[at + 1];
    const z = m[2] * own[at] + m[6] * own[at + 1] + m[10] * own[at + 2] - other[at + 2];
    const gap = Math.sqrt(x * x + y * y + z * z);
    greatest = Math.max(greatest, gap);
    total += gap;
  }
  return { greatest, mean: (3 * total) / own.length };
}
