// A small software renderer, for thumbnails: orthographic, flat-shaded on both sides, with outlines.

import { encode } from 'fast-png';
import { range } from '../base/arrays.js';
import { type Mesh, usedBounds, type Vector } from './mesh.js';
import { rasterise } from './rasterise.js';
import { openSides, type UpAxis } from './upright.js';
import { cross, unit } from './vector.js';

export interface PictureOptions {
  /** The side in pixels. Default: 192. */
  size?: number;
  /** Default: `z`. */
  up?: UpAxis;
}

const DEFAULT_SIZE = 192;
/** The share of the side that the shape spans. */
const FILL = 0.92;
/** From the front, right and above, with y up. */
const TOWARDS_EYE = unit([0.56, 0.46, 0.8]);
/** A step in depth of this share of the side is an outline, which keeps this share of its light. */
const OUTLINE_STEP = 0.025;
export const OUTLINE_LIGHT = 0.45;

/** A pixel is 2 × 2 samples. Each of its 4 coverages has 63 shades, which fits a palette: a quarter of RGBA's work. */
const SAMPLES = 4;
const SHADES = 63;
const [SHADOW, HIGHLIGHT] = [
  [44, 66, 104],
  [196, 216, 242],
];
const PALETTE = [
  [0, 0, 0, 0],
  ...range(SAMPLES * SHADES).map((entry) => [
    ...SHADOW.map((dark, at) => Math.round(dark + ((HIGHLIGHT[at] - dark) * (entry % SHADES)) / (SHADES - 1))),
    Math.round((255 * (Math.floor(entry / SHADES) + 1)) / SAMPLES),
  ]),
];

/** Each vertex as x to the right, y downwards and z towards the eye, in samples, with the shape filling the square. */
function project(mesh: Mesh, up: UpAxis, side: number): Float32Array {
  const { positions, indices, width } = mesh;
  const [across, along] = openSides(mesh, up);
  const eye: Vector = [across * TOWARDS_EYE[0], TOWARDS_EYE[1], along * TOWARDS_EYE[2]];
  const right = unit(cross([0, 1, 0], eye));
  const axes = [right, cross(right, eye), eye].map(([x, y, z]): Vector => (up === 'y' ? [x, y, z] : [x, -z, y]));
  const seen = new Float32Array(positions.length);
  for (const [axis, [x, y, z]] of axes.entries()) {
    for (let at = 0; at < seen.length; at += 3)
      seen[at + axis] = (x * positions[at] + y * positions[at + 1] + z * positions[at + 2]) / (width || 1);
  }
  const { low, high } = usedBounds(seen, indices);
  const scale = (FILL * side) / (Math.max(high[0] - low[0], high[1] - low[1]) || 1);
  for (const axis of range(3)) {
    const shift = side / 2 - (scale * (low[axis] + high[axis])) / 2;
    for (let at = axis; at < seen.length; at += 3) seen[at] = scale * seen[at] + shift;
  }
  return seen;
}

/** By a second difference, so that a steep wall is not taken for a step. */
export function isOutline(depths: Float32Array, at: number, side: number): boolean {
  const level = 2 * depths[at] - OUTLINE_STEP * side;
  return depths[at - 1] + depths[at + 1] < level || depths[at - side] + depths[at + side] < level;
}

/** Outlines the samples, and averages them into palette entries. */
function resolve({ depths, lights }: ReturnType<typeof rasterise>, size: number): Uint8Array {
  const side = 2 * size;
  const pixels = new Uint8Array(size * size);
  for (let row = 1; row < size - 1; row++) {
    for (let column = 1; column < size - 1; column++) {
      let covered = 0;
      let light = 0;
      for (let sample = 0; sample < SAMPLES; sample++) {
        const at = (2 * row + (sample >> 1)) * side + 2 * column + (sample & 1);
        if (lights[at] === 0) continue;
        light += isOutline(depths, at, side) ? OUTLINE_LIGHT * lights[at] : lights[at];
        covered++;
      }
      if (covered) pixels[row * size + column] = 1 + (covered - 1) * SHADES + ((SHADES - 1) * light) / covered + 0.5;
    }
  }
  return pixels;
}

/** A square PNG of the mesh in three-quarter view, on a transparent ground. */
export function drawMesh(mesh: Mesh, { size = DEFAULT_SIZE, up = 'z' }: PictureOptions = {}): Uint8Array {
  const data = resolve(rasterise(project(mesh, up, 2 * size), mesh.indices, 2 * size), size);
  return encode({ width: size, height: size, data, channels: 1, depth: 8, palette: PALETTE });
}
