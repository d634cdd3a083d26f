// A round or square part has no principal axes across its own, so its roll must be searched for.
import { evenlyAmong, range } from '../base/arrays.js';
import type { Vector } from '../mesh/mesh.js';
import type { Placement } from '../mesh/scene.js';
import { along } from '../mesh/vector.js';
import type { SurfacePair } from './pair.js';
import { between, frameOf } from './placements.js';
import { putPlacement } from './refine.js';
import type { Surface } from './surface.js';

/** Where two extents differ by less than this share, a revision or another tessellation may turn their axes. */
const STEADY_EXTENTS = 0.1;
const ROLLS = 48;
const FEATURE_ROLLS = 180;
const FEATURE_POINTS = 32;
/** A face belongs to no surface of revolution if this much of its normal points round the axis. */
const SIDEWAYS = 0.5;
/** In radii. */
const FEATURE_CAP = 0.1;

/** The principal axis whose extent is most unlike the other two, and then those. */
function rollFrame({ axes, mesh }: Surface): Vector[] {
  const [largest, middle, least] = mesh.moments.extents;
  return largest - middle < middle - least ? [axes[2], axes[0], axes[1]] : axes;
}

export function canRoll({ mesh }: Surface): boolean {
  const [largest, middle, least] = mesh.moments.extents;
  return largest - middle < STEADY_EXTENTS * largest || middle - least < STEADY_EXTENTS * middle;
}

/** Keeps the axis, one way up or the other, and rolls about it in `count` steps. */
function rolls(from: Surface, to: Surface, hand: number, sign: number, count: number): Placement[] {
  const [[ownAxis, ownAcross], [axis, first, second]] = [rollFrame(from), rollFrame(to)];
  const own = frameOf(ownAxis, ownAcross);
  return range(count).map((roll) => {
    const angle = (2 * Math.PI * roll) / count;
    const across = along(along([0, 0, 0], first, Math.cos(angle)), second, Math.sin(angle));
    return between(own, frameOf(along([0, 0, 0], axis, sign), across, hand));
  });
}

export function rolledPoses(from: Surface, to: Surface, hand: number): Placement[] {
  return canRoll(from) ? [1, -1].flatMap((sign) => rolls(from, to, hand, sign, ROLLS)) : [];
}

/** The corners of the faces that show the roll, such as the walls of a keyway, a bolt hole or an engraving. */
function featureCorners(surface: Surface): number[] {
  const {
    vertices,
    mesh: { indices },
  } = surface;
  const [ax, ay, az] = rollFrame(surface)[0];
  const corners: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    const [ux, uy, uz] = [
      vertices[b] - vertices[a],
      vertices[b + 1] - vertices[a + 1],
      vertices[b + 2] - vertices[a + 2],
    ];
    const [vx, vy, vz] = [
      vertices[c] - vertices[a],
      vertices[c + 1] - vertices[a + 1],
      vertices[c + 2] - vertices[a + 2],
    ];
    const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const [x, y, z] = [3 * vertices[a] + ux + vx, 3 * vertices[a + 1] + uy + vy, 3 * vertices[a + 2] + uz + vz];
    const [tx, ty, tz] = [ay * z - az * y, az * x - ax * z, ax * y - ay * x];
    if (
      (nx * tx + ny * ty + nz * tz) ** 2 >
      SIDEWAYS ** 2 * (nx * nx + ny * ny + nz * nz) * (tx * tx + ty * ty + tz * tz)
    )
      corners.push(a / 3, b / 3, c / 3);
  }
  return corners;
}

/**
 * For each way up, the roll that lays such features on each other, the better first. They may be far too small to
 * count beside the chords of the round faces.
 */
export function featurePoses(
  { kernels, from: { surface: from }, to: { surface: to } }: SurfacePair,
  hand: number,
): Placement[] {
  if (!canRoll(from)) return [];
  const [own, other] = [featureCorners(from), featureCorners(to)];
  if (own.length === 0 || other.length === 0) return [];
  const tree = kernels.buildTree(kernels.put(to.vertices), kernels.put(new Uint32Array(other)), other.length / 3);
  const centres = evenlyAmong(own.length / 3, FEATURE_POINTS).flatMap((face) =>
    range(3).reduce<Vector>((centre, corner) => along(centre, from.vertex(own[3 * face + corner]), 1 / 3), [0, 0, 0]),
  );
  const points = kernels.put(new Float32Array(centres));
  const bestOf = (poses: Placement[]) => {
    let best = { pose: poses[0], gap: Infinity };
    for (const pose of poses) {
      const gap = kernels.meanGap(tree, points, centres.length / 3, putPlacement(kernels, pose), FEATURE_CAP, best.gap);
      if (gap < best.gap) best = { pose, gap };
    }
    return best;
  };
  return [1, -1]
    .map((sign) => bestOf(rolls(from, to, hand, sign, FEATURE_ROLLS)))
    .sort((a, b) => a.gap - b.gap)
    .map(({ pose }) => pose);
}
