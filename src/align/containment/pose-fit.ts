// Poses, each a rotation or mirror with a scale and a shift, from points that correspond.
import { mean, range } from '../../base/arrays.js';
import type { Vector } from '../../mesh/mesh.js';
import { compose, type Placement } from '../../mesh/scene.js';
import { along, cross, dot } from '../../mesh/vector.js';
import { frameOf } from '../placements.js';

/** Holds still the turn about a line that all the points lie on. */
const DAMPING = 1e-6;

export function placed(pose: Placement, [x, y, z]: Vector): Vector {
  return [
    pose[0] * x + pose[4] * y + pose[8] * z + pose[12],
    pose[1] * x + pose[5] * y + pose[9] * z + pose[13],
    pose[2] * x + pose[6] * y + pose[10] * z + pose[14],
  ];
}

export function distance(a: Vector, b: Vector): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** The pose with these three columns that takes `from` to `to`. */
function through(columns: Vector[], from: Vector, to: Vector): Placement {
  const linear = columns.flatMap((column) => [...column, 0]);
  return [...linear, ...along(to, placed([...linear, 0, 0, 0, 1], from), -1), 1];
}

function triangleFrame([a, b, c]: Vector[], hand: number): Vector[] {
  return frameOf(along(b, a, -1), along(c, a, -1), hand);
}

/** Takes one triangle to a similar one, with a mirror if `hand` is −1. */
export function poseOfTriangles(from: Vector[], to: Vector[], scale: number, hand: number): Placement {
  const [source, target] = [triangleFrame(from, 1), triangleFrame(to, hand)];
  const column = (axis: number) =>
    target.reduce((total, direction, k) => along(total, direction, scale * source[k][axis]), [0, 0, 0]);
  return through(range(3).map(column), from[0], to[0]);
}

function centreOf(points: Vector[]): Vector {
  return range(3).map((axis) => mean(points.map((point) => point[axis]))) as Vector;
}

/** One Gauss-Newton step of least squares from a pose that is nearly right. It keeps the hand. */
export function refitted(pose: Placement, from: Vector[], to: Vector[]): Placement {
  const points = from.map((point) => placed(pose, point));
  const [source, target] = [centreOf(points), centreOf(to)];
  const inertia = range(3).map((): Vector => [0, 0, 0]);
  const torque: Vector = [0, 0, 0];
  let [spread, reach] = [0, 0];
  for (const [index, point] of points.entries()) {
    const [arm, goal] = [along(point, source, -1), along(to[index], target, -1)];
    const pull = cross(arm, goal);
    spread += dot(arm, arm);
    reach += dot(goal, goal);
    for (let row = 0; row < 3; row++) {
      torque[row] += pull[row];
      for (let column = 0; column < 3; column++) inertia[row][column] -= arm[row] * arm[column];
    }
  }
  for (let row = 0; row < 3; row++) inertia[row][row] += (1 + DAMPING) * spread;
  const adjugate = range(3).map((row) => cross(inertia[(row + 1) % 3], inertia[(row + 2) % 3]));
  const turn = adjugate.map((row) => dot(row, torque) / dot(inertia[0], adjugate[0])) as Vector;
  const turned = (axis: Vector) => along(axis, cross(turn, axis), 1);
  const columns = frameOf(turned([1, 0, 0]), turned([0, 1, 0])).map((column) =>
    along([0, 0, 0], column, Math.sqrt(reach / spread)),
  );
  return compose(through(columns, source, target), pose);
}
