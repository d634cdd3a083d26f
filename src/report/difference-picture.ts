// Draws a mesh in grey, with its changed pieces in colour. Those that are hidden show through, fainter.

import { encode } from 'fast-png';
import { placePoints } from '../align/placements.js';
import type { Pieces } from '../align/regions.js';
import { argMax, range } from '../base/arrays.js';
import { consecutive, type Vector } from '../mesh/mesh.js';
import { isOutline, OUTLINE_LIGHT } from '../mesh/picture.js';
import { rasterise } from '../mesh/rasterise.js';
import type { UpAxis } from '../mesh/upright.js';
import { along, cross, dot, unit } from '../mesh/vector.js';

/** A mesh and its changed pieces, in millimetres. */
export interface PaintedMesh {
  positions: Float64Array;
  indices: Uint32Array;
  pieces: Pieces;
}

/** Shows the ball of `radius` about `centre`, with all that is in front of it cut away. */
export interface Camera {
  centre: Vector;
  radius: number;
  towardsEye: Vector;
  up: UpAxis;
}

/** From a small distance to the greatest, as red, green and blue. */
export const DISTANCE_RAMP = [
  [255, 214, 64],
  [247, 118, 32],
  [200, 16, 60],
];
const GREYS = [
  [70, 78, 92],
  [228, 232, 238],
];
const HIDDEN_STRENGTH = 0.45;
/** In samples. A piece lies on its own mesh, give or take this. */
const SAME_DEPTH = 1.5;
const TRIAL_SIDE = 96;

/** Takes millimetres to samples: x to the right, y downwards and z towards the eye. */
function viewOf({ centre, radius, towardsEye, up }: Camera, side: number): number[] {
  const right = unit(cross(up === 'y' ? [0, 1, 0] : [0, 0, 1], towardsEye));
  const rows = [right, cross(right, towardsEye), towardsEye].map((axis) => along([0, 0, 0], axis, side / (2 * radius)));
  const shift = rows.map((row, axis) => (axis < 2 ? side / 2 : 0) - dot(row, centre));
  return [...range(3).flatMap((column) => [...rows.map((row) => row[column]), 0]), ...shift, 1];
}

/** Where a point falls in a picture, as shares of its side. */
export function placeInPicture(camera: Camera, point: Vector): { x: number; y: number } {
  const [x, y] = placePoints(point, viewOf(camera, 1));
  return { x, y };
}

function layersOf({ positions, indices, pieces }: PaintedMesh, camera: Camera, side: number) {
  const view = viewOf(camera, side);
  const draw = (points: Float64Array, corners: Uint32Array, faces?: Int32Array) =>
    rasterise(new Float32Array(placePoints(points, view)), corners, side, { nearest: side / 2, faces });
  const faces = new Int32Array(side * side).fill(-1);
  const [whole, changed] = [
    draw(positions, indices),
    draw(pieces.corners, consecutive(pieces.corners.length / 3), faces),
  ];
  return {
    whole,
    faces,
    isVisible: (at: number) => faces[at] >= 0 && changed.depths[at] >= whole.depths[at] - SAME_DEPTH,
  };
}

/** Of the eight three-quarter views, the one that shows the most change. Those from above come first. */
export function bestCamera(meshes: PaintedMesh[], { centre, radius, up }: Omit<Camera, 'towardsEye'>): Camera {
  const cameras = range(8).map((corner) => {
    const [x, height, front] = [corner & 1 ? -0.56 : 0.56, corner & 4 ? -0.55 : 0.55, corner & 2 ? -0.7 : 0.7];
    return { centre, radius, up, towardsEye: unit(up === 'y' ? [x, height, front] : [x, -front, height]) };
  });
  const shown = (camera: Camera) =>
    meshes.reduce(
      (total, mesh) => total + range(TRIAL_SIDE ** 2).filter(layersOf(mesh, camera, TRIAL_SIDE).isVisible).length,
      0,
    );
  return cameras[argMax(cameras.map(shown))];
}

function blend(stops: number[][], share: number, channel: number): number {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const below = Math.min(stops.length - 2, Math.floor(place));
  return stops[below][channel] + (stops[below + 1][channel] - stops[below][channel]) * (place - below);
}

/** A square PNG on a transparent ground. `greatest` is the distance at the end of the ramp. */
export function drawDifference(mesh: PaintedMesh, camera: Camera, size: number, greatest: number): Uint8Array {
  const side = 2 * size;
  const { whole, faces, isVisible } = layersOf(mesh, camera, side);
  const sums = new Float32Array(4 * size * size);
  for (let at = side; at < side * (side - 1); at++) {
    if (whole.lights[at] === 0) continue;
    const light = whole.lights[at] * (isOutline(whole.depths, at, side) ? OUTLINE_LIGHT : 1);
    const strength = isVisible(at) ? 1 : faces[at] >= 0 ? HIDDEN_STRENGTH : 0;
    const pixel = 4 * (size * (Math.floor(at / side) >> 1) + ((at % side) >> 1));
    for (let channel = 0; channel < 3; channel++) {
      const colour = strength && blend(DISTANCE_RAMP, mesh.pieces.distances[faces[at]] / greatest, channel);
      sums[pixel + channel] += (1 - strength) * blend(GREYS, light, channel) + strength * colour * (0.7 + 0.3 * light);
    }
    sums[pixel + 3]++;
  }
  const data = new Uint8Array(sums.length);
  for (let at = 0; at < data.length; at++)
    data[at] = at % 4 === 3 ? (255 * sums[at]) / 4 : sums[at] / (sums[at | 3] || 1);
  return encode({ width: size, height: size, data, channels: 4, depth: 8 });
}
