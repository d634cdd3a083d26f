// A face without area that lies far away would set the mesh's origin and width, and float32 would round the rest.
import { sidesOf } from './vector.js';

type Positions = Float32Array | Float64Array;

const SAMPLED_FACES = 32;
/** Strays are dealt with only where they make a mesh this many times as wide. Below that, rounding loses little. */
const FAR = 16;
/** A face with less than this share of the area has none to speak of. */
const NEGLIGIBLE = 1e-9;

/** The face's area, or 0 if it is no higher than its coordinates' rounding. */
function areaOf(positions: Positions, indices: Uint32Array, corner: number): number {
  const a = 3 * indices[corner];
  const b = 3 * indices[corner + 1];
  const c = 3 * indices[corner + 2];
  let squared = 0;
  let longest = 0;
  let largest = 0;
  for (let u = 0; u < 3; u++) {
    const v = (u + 1) % 3;
    const toB = positions[b + u] - positions[a + u];
    const toC = positions[c + u] - positions[a + u];
    squared += (toB * (positions[c + v] - positions[a + v]) - toC * (positions[b + v] - positions[a + v])) ** 2;
    longest = Math.max(longest, Math.abs(toB), Math.abs(toC));
    largest = Math.max(largest, Math.abs(positions[a + u]), Math.abs(positions[b + u]), Math.abs(positions[c + u]));
  }
  const rounding = largest * (positions instanceof Float32Array ? 2 ** -23 : 2 ** -52);
  return Math.sqrt(squared) > rounding * longest ? Math.sqrt(squared) / 2 : 0;
}

/** The box of every `step`th face that has more than this area. */
function boxOf(positions: Positions, indices: Uint32Array, step: number, leastArea: number) {
  const [low, high] = [Infinity, -Infinity].map((bound) => new Float64Array(3).fill(bound));
  let [area, vertex] = [0, -1];
  for (let corner = 0; corner < indices.length; corner += 3 * step) {
    const own = areaOf(positions, indices, corner);
    if (own <= leastArea) continue;
    area += own;
    vertex = indices[corner];
    for (let at = 0; at < 9; at++) {
      const value = positions[3 * indices[corner + Math.floor(at / 3)] + (at % 3)];
      low[at % 3] = Math.min(low[at % 3], value);
      high[at % 3] = Math.max(high[at % 3], value);
    }
  }
  return { low, high, area, vertex, width: Math.max(...sidesOf({ low, high })) };
}

/** Shrinks each such face to one of the surface's vertices, in place, and says whether there was any. */
export function gatherStrays(positions: Positions, indices: Uint32Array, width: number): boolean {
  const step = Math.ceil(indices.length / 3 / SAMPLED_FACES);
  const sampled = boxOf(positions, indices, step, 0).area;
  if (FAR * boxOf(positions, indices, step, NEGLIGIBLE * sampled).width > width) return false;
  const surface = boxOf(positions, indices, 1, NEGLIGIBLE * boxOf(positions, indices, 1, 0).area);
  if (surface.vertex < 0 || FAR * surface.width >= width) return false;
  for (let corner = 0; corner < indices.length; corner++) {
    const at = 3 * indices[corner];
    if (surface.low.every((low, axis) => low <= positions[at + axis] && positions[at + axis] <= surface.high[axis]))
      continue;
    indices.fill(surface.vertex, corner - (corner % 3), corner - (corner % 3) + 3);
  }
  return true;
}
