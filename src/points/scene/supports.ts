// Finds what a scene's objects stand on: its floor or table, and any wall as large. By RANSAC (Fischler and Bolles
// 1981), with each trial plane taken from one point's normal.
import { range } from '../../base/arrays.js';
import { quantile } from '../../base/quantile.js';
import { withKernels } from '../../kernels/kernels.js';
import type { Vector } from '../../mesh/mesh.js';
import { principalAxes } from '../../mesh/moments.js';
import { along } from '../../mesh/vector.js';
import { fitLocalPlanes } from '../planes.js';
import { thinPoints } from '../thin.js';
import { pointMoments } from '../weights.js';

export interface Support {
  /** Towards the objects. */
  normal: Vector;
  centre: Vector;
  /** Noise keeps its points within this height. */
  clearance: number;
  /** The root mean square distance of its points from the centre. */
  radius: number;
  /** Its convex outline: directions along it, and how far from the centre it reaches in each. */
  outline: { direction: Vector; reach: number }[];
}

interface ScenePoints {
  positions: Float32Array;
  normals: Float32Array;
  masses: Float32Array;
  /** About the distance to a point's farthest neighbour. */
  spacing: number;
}

const WORKING_POINTS = 8000;
const TRIALS = 48;
const REFITS = 4;
/** A point is of a plane if its normal is within this cosine too. */
const PARALLEL = 0.9;
/** The clearance is so many times the median height of the plane's points, and at least this share of the spacing. */
const CLEARANCE = { medians: 5.5, least: 0.01, first: 0.3 };
/** A plane loses this much for each point on its emptier side: an object's face has the floor on both of its own. */
const BEHIND_COST = 1.5;
/** The share of the scene that the first plane must hold, and each later one, which must be nearly as wide too. */
const LEAST_SHARE = { first: 0.08, later: 0.15 };
const NEARLY_AS_WIDE = 0.6;
const MAX_SUPPORTS = 4;
const OUTLINE_SIDES = 16;
/** The objects' side has more points over the inner part of the outline, up to this many radii from the plane. */
const INNER = 0.9;
const NEAR = 0.7;

export function heightOver(
  { normal, centre }: Pick<Support, 'normal' | 'centre'>,
  positions: Float32Array,
  point: number,
): number {
  const at = 3 * point;
  return (
    normal[0] * (positions[at] - centre[0]) +
    normal[1] * (positions[at + 1] - centre[1]) +
    normal[2] * (positions[at + 2] - centre[2])
  );
}

/** Whether a point lies over the support, or over the inner `share` of it. */
export function isOver({ centre, outline }: Support, positions: Float32Array, point: number, share = 1): boolean {
  return outline.every(
    ({ direction, reach }) => heightOver({ normal: direction, centre }, positions, point) <= share * reach,
  );
}

const vectorAt = (values: Float32Array, point: number) => [...values.subarray(3 * point, 3 * point + 3)] as Vector;

type Plane = Pick<Support, 'normal' | 'centre' | 'clearance'>;

/** Gives the mass that the plane holds, less the cost of what is behind it, and marks its points in `members`. */
function tally({ positions, normals, masses }: ScenePoints, plane: Plane, members: Float32Array) {
  const [x, y, z] = plane.normal;
  let [held, above, below] = [0, 0, 0];
  for (let point = 0; point < masses.length; point++) {
    const height = heightOver(plane, positions, point);
    members[point] = 0;
    if (height > plane.clearance) above += masses[point];
    else if (height < -plane.clearance) below += masses[point];
    else if (Math.abs(x * normals[3 * point] + y * normals[3 * point + 1] + z * normals[3 * point + 2]) > PARALLEL) {
      held += masses[point];
      members[point] = Math.sign(masses[point]);
    }
  }
  return { held, score: held - BEHIND_COST * Math.min(above, below) };
}

function refitted(points: ScenePoints, plane: Plane, members: Float32Array): Plane {
  if (tally(points, plane, members).held === 0) return plane;
  const { centroid, covariance } = pointMoments(points.positions, members, 0);
  return { ...plane, centre: centroid, normal: principalAxes(covariance)[2] };
}

function bestPlane(points: ScenePoints, members: Float32Array): Plane | undefined {
  const { positions, normals, masses, spacing } = points;
  const left = range(masses.length).filter((point) => masses[point] > 0);
  const trials = range(Math.min(TRIALS, left.length)).map((trial) => {
    const point = left[Math.floor((trial * left.length) / TRIALS)];
    const plane = {
      normal: vectorAt(normals, point),
      centre: vectorAt(positions, point),
      clearance: CLEARANCE.first * spacing,
    };
    const fitted = refitted(points, plane, members);
    return { plane: fitted, ...tally(points, fitted, members) };
  });
  return trials.sort((a, b) => b.score - a.score)[0]?.plane;
}

/** Refits a plane, and takes its clearance from the unmerged points, whose noise has not been averaged away. */
function settled(points: ScenePoints, given: Plane, unmerged: Float32Array, members: Float32Array): Plane {
  let plane = given;
  for (let round = 0; round < REFITS; round++) {
    const fitted = refitted(points, plane, members);
    const heights: number[] = [];
    for (let point = 0; 3 * point < unmerged.length; point++) {
      const height = Math.abs(heightOver(fitted, unmerged, point));
      if (height <= plane.clearance) heights.push(height);
    }
    const clearance = Math.max(CLEARANCE.medians * (quantile(heights, 0.5) ?? 0), CLEARANCE.least * points.spacing);
    plane = { ...fitted, clearance };
  }
  return plane;
}

function asSupport({ positions, masses }: ScenePoints, plane: Plane, members: Float32Array): Support {
  const { covariance, radius } = pointMoments(positions, members, 0);
  const [first, second] = principalAxes(covariance);
  const own = range(masses.length).filter((point) => members[point] > 0);
  const outline = range(OUTLINE_SIDES).map((side) => {
    const angle = (2 * Math.PI * side) / OUTLINE_SIDES;
    const direction = along(along([0, 0, 0], first, Math.cos(angle)), second, Math.sin(angle));
    const reach = own.reduce(
      (most, point) => Math.max(most, heightOver({ ...plane, normal: direction }, positions, point)),
      0,
    );
    return { direction, reach };
  });
  const support = { ...plane, radius, outline };
  let [near, all] = [0, 0];
  for (let point = 0; point < masses.length; point++) {
    const height = heightOver(plane, positions, point);
    if (Math.abs(height) <= plane.clearance) continue;
    all += Math.sign(height) * masses[point];
    if (Math.abs(height) < NEAR * radius && isOver(support, positions, point, INNER))
      near += Math.sign(height) * masses[point];
  }
  return (near || all) >= 0 ? support : { ...support, normal: along([0, 0, 0], plane.normal, -1) };
}

/** The largest first; none if no plane holds enough of the points. */
export function findSupports(positions: Float32Array): Support[] {
  const points = withKernels((kernels): ScenePoints => {
    const planes = fitLocalPlanes(kernels, thinPoints({ positions }, WORKING_POINTS));
    const normals = kernels.view(Float32Array, planes.addresses.normals, 3 * planes.count).slice();
    return { ...planes, normals, spacing: planes.unit * quantile(planes.radii, 0.5) };
  });
  const { masses } = points;
  const total = masses.reduce((sum, mass) => sum + mass, 0);
  const members = new Float32Array(masses.length);
  const supports: Support[] = [];
  while (supports.length < MAX_SUPPORTS) {
    const found = bestPlane(points, members);
    if (!found) break;
    const plane = settled(points, found, positions, members);
    const [first] = supports;
    if (tally(points, plane, members).held < (first ? LEAST_SHARE.later : LEAST_SHARE.first) * total) break;
    const support = asSupport(points, plane, members);
    if (first && support.radius < NEARLY_AS_WIDE * first.radius) break;
    supports.push(support);
    for (let point = 0; point < masses.length; point++)
      if (heightOver(support, points.positions, point) <= support.clearance) masses[point] = 0;
  }
  return supports;
}

/** How far a point is clear of the nearest support: not above 0 if it is of one, or behind one. */
export function clearanceOf(supports: Support[], positions: Float32Array, point: number): number {
  let least = Infinity;
  for (const support of supports) least = Math.min(least, heightOver(support, positions, point) - support.clearance);
  return least;
}
