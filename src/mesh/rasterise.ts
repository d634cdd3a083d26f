// Draws triangles into a square of depths and flat shades.
import { unit } from './vector.js';

/** In the eye's frame: from above and to the left, so that the three walls of a box all differ. */
const TOWARDS_LIGHT = unit([-0.38, 0.72, 0.58]);

/** From 0 to 1, for a surface whose depth grows by these amounts to the right and downwards. */
function lightOn(slopeX: number, slopeY: number): number {
  const facing = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
  const lit = facing * (TOWARDS_LIGHT[2] - slopeX * TOWARDS_LIGHT[0] + slopeY * TOWARDS_LIGHT[1]);
  return 0.1 + 0.22 * facing + 0.68 * Math.max(0, lit);
}

/** Whether no row, or no column, passes through a face, as is so for most faces of a fine mesh. */
function isBetweenSamples(seen: Float32Array, a: number, b: number, c: number): boolean {
  const column = Math.ceil(seen[a]);
  const row = Math.ceil(seen[a + 1]);
  const across = Math.abs(Math.ceil(seen[b]) - column) + Math.abs(Math.ceil(seen[c]) - column);
  const down = Math.abs(Math.ceil(seen[b + 1]) - row) + Math.abs(Math.ceil(seen[c + 1]) - row);
  return across * down === 0;
}

/** Nothing is drawn that is nearer to the eye than `nearest`. `faces` is given the face at each sample. */
export function rasterise(
  seen: Float32Array,
  indices: Uint32Array,
  side: number,
  { nearest = Infinity, faces }: { nearest?: number; faces?: Int32Array } = {},
) {
  const depths = new Float32Array(side * side).fill(-Infinity);
  const lights = new Float32Array(side * side);
  for (let corner = 0; corner < indices.length; corner += 3) {
    let top = 3 * indices[corner];
    let middle = 3 * indices[corner + 1];
    let bottom = 3 * indices[corner + 2];
    if (isBetweenSamples(seen, top, middle, bottom)) continue;
    // The corners from the top down.
    if (seen[top + 1] > seen[middle + 1]) [top, middle] = [middle, top];
    if (seen[middle + 1] > seen[bottom + 1]) [middle, bottom] = [bottom, middle];
    if (seen[top + 1] > seen[middle + 1]) [top, middle] = [middle, top];
    const x0 = seen[top];
    const y0 = seen[top + 1];
    const endRow = seen[bottom + 1];
    const x1 = seen[middle] - x0;
    const y1 = seen[middle + 1] - y0;
    const z1 = seen[middle + 2] - seen[top + 2];
    const x2 = seen[bottom] - x0;
    const y2 = endRow - y0;
    const z2 = seen[bottom + 2] - seen[top + 2];
    const area = x1 * y2 - x2 * y1;
    if (area === 0) continue;
    const slopeX = (z1 * y2 - z2 * y1) / area;
    const slopeY = (x1 * z2 - x2 * z1) / area;
    const light = lightOn(slopeX, slopeY);
    for (let row = Math.max(0, Math.ceil(y0)); row < Math.min(side, endRow); row++) {
      const y = row - y0;
      const long = x0 + (x2 * y) / y2;
      const short = x0 + (y < y1 ? (x1 * y) / y1 : x1 + ((x2 - x1) * (y - y1)) / (y2 - y1));
      const rowDepth = seen[top + 2] + slopeY * y - slopeX * x0;
      const end = Math.min(side, Math.ceil(Math.max(long, short)) | 0);
      for (let column = Math.max(0, Math.ceil(Math.min(long, short)) | 0); column < end; column++) {
        const at = row * side + column;
        const depth = rowDepth + slopeX * column;
        if (depth <= depths[at] || depth > nearest) continue;
        depths[at] = depth;
        lights[at] = light;
        if (faces) faces[at] = corner / 3;
      }
    }
  }
  return { depths, lights };
}
