// The three sides that a person would measure: along a shape's walls if it has any, and else along its principal axes.
import { product } from '../base/arrays.js';
import type { Kernels } from '../kernels/kernels.js';
import { FILE_AXES } from '../mesh/frame.js';
import type { Vector } from '../mesh/mesh.js';
import { principalAxes } from '../mesh/moments.js';
import type { OrientedMesh } from '../mesh/orient.js';
import { sampleByArea } from '../mesh/sample.js';
import { cross, dot, unit } from '../mesh/vector.js';

const NORMALS = 96;
/** Where the kernel puts the share of the normals that follow its three axes. */
const SHARE = 12;
/** The share of its area that a shape with walls has square to three axes. */
const WALLED = 0.15;
/** Past this share the walls leave no doubt. */
const BLOCK = 0.9;
/** Below this share, walls give way to principal axes whose box is far smaller, by volume. */
const MOSTLY_WALLS = 0.4;
const FAR_SMALLER = 0.7;
/** The file's own box is the rounder figure where it is this close, as for a cylinder whose flats are its walls. */
const SAME_SIDE = 0.025;
/** Float32 holds about seven digits, and a turned mesh loses the last. */
const DIGITS = 6;

function sidesAlong(kernels: Kernels, mesh: OrientedMesh, axes: Vector[]): Vector {
  const byCoordinate = Float32Array.from([0, 1, 2].flatMap((k) => [axes[0][k], axes[1][k], axes[2][k], 0]));
  const sides = kernels.view(
    Float32Array,
    kernels.boxSides(mesh.positions, mesh.vertices, kernels.put(byCoordinate)),
    3,
  );
  return Array.from(sides, (side) => side * mesh.unit).sort((a, b) => b - a) as Vector;
}

function squarestFrame(kernels: Kernels, mesh: OrientedMesh): Float32Array {
  const normals =
    sampleByArea(kernels, mesh, mesh.moments.area, NORMALS, 0) + 3 * NORMALS * Float32Array.BYTES_PER_ELEMENT;
  return kernels.view(Float32Array, kernels.squarestFrame(normals, NORMALS), SHARE + 1);
}

/** A machined part has, and a sculpted or scanned figure has not. */
export function hasWalls(kernels: Kernels, mesh: OrientedMesh): boolean {
  return squarestFrame(kernels, mesh)[SHARE] >= WALLED;
}

/** A principal axis fixes the turn about the first axis where no wall does, as on a cone. */
function wallFrame(kernels: Kernels, mesh: OrientedMesh): { axes: Vector[]; share: number } {
  const frame = squarestFrame(kernels, mesh);
  const [first, second] = [0, 4].map((at): Vector => [frame[at], frame[at + 1], frame[at + 2]]);
  const acrossFirst = ([longest, next]: Vector[]) => (Math.abs(dot(longest, first)) < Math.SQRT1_2 ? longest : next);
  const across = dot(second, second) > 0 ? second : acrossFirst(principalAxes(mesh.moments.covariance));
  const third = unit(cross(first, across));
  return { axes: [first, cross(third, first), third], share: frame[SHARE] };
}

/** Largest first, in the mesh's units. */
export function dimensionsOf(kernels: Kernels, mesh: OrientedMesh): Vector {
  const walls = wallFrame(kernels, mesh);
  const walled = walls.share >= WALLED ? sidesAlong(kernels, mesh, walls.axes) : undefined;
  if (walled && walls.share >= BLOCK) return walled;
  const smaller = (free: Vector) => (walled && product(free) >= FAR_SMALLER * product(walled) ? walled : free);
  const sides =
    walled && walls.share >= MOSTLY_WALLS
      ? walled
      : smaller(sidesAlong(kernels, mesh, principalAxes(mesh.moments.covariance)));
  const own = sidesAlong(kernels, mesh, FILE_AXES);
  return own.every((side, k) => Math.abs(side - sides[k]) <= SAME_SIDE * sides[k]) ? own : sides;
}

/** Dimensions as they are reported, for a mesh whose unit of length is this many millimetres. */
export function inMillimetres(dimensions: Vector, millimetres: number): Vector {
  return dimensions.map((side) => Number((millimetres * side).toPrecision(DIGITS))) as Vector;
}
