// Chooses and draws the pictures of a comparison: both meshes whole from two sides, and the largest changes close up.
import { type Difference, poseOf, toMillimetres } from '../align/difference.js';
import { placePoints } from '../align/placements.js';
import type { Pieces } from '../align/regions.js';
import type { Surface } from '../align/surface.js';
import type { Vector } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import type { UpAxis } from '../mesh/upright.js';
import { along } from '../mesh/vector.js';
import { bestCamera, type Camera, drawDifference, type PaintedMesh, placeInPicture } from './difference-picture.js';

/** The first mesh and the second from one camera, as PNG files, and where the numbered regions fall in them. */
export interface ViewPair {
  pictures: Uint8Array[];
  marks: { x: number; y: number }[];
}

export interface DifferenceViews {
  whole: ViewPair[];
  /** One for each of the first regions. */
  closeUps: ViewPair[];
}

const WHOLE_PIXELS = 560;
const CLOSE_PIXELS = 320;
const CLOSE_UPS = 6;
/** A close-up spans this many times its region, and at least this share of the mesh. */
const SURROUNDINGS = 1.6;
const LEAST_SPAN = 0.06;
const NO_PIECES: Pieces = { corners: new Float64Array(0), distances: new Float32Array(0) };

/** The ball that holds both meshes. */
function ballAround(meshes: PaintedMesh[]): { centre: Vector; radius: number } {
  const [low, high] = [Infinity, -Infinity].map((bound) => [bound, bound, bound]);
  for (const { positions } of meshes) {
    for (let at = 0; at < positions.length; at++) {
      low[at % 3] = Math.min(low[at % 3], positions[at]);
      high[at % 3] = Math.max(high[at % 3], positions[at]);
    }
  }
  const centre = low.map((value, axis) => (value + high[axis]) / 2) as Vector;
  return { centre, radius: Math.hypot(...along(high as Vector, centre, -1)) };
}

/** Without a `transform` the meshes do not align, and are shown as saved, at one size. */
export function drawViews(
  [first, second]: Surface[],
  up: UpAxis,
  found: { transform?: Placement; distance?: number; pieces?: Pieces[] } & Partial<Difference>,
): DifferenceViews {
  const { transform, distance = 1, pieces = [], regions = [] } = found;
  const poses = [transform ? poseOf(first, second, transform) : IDENTITY, IDENTITY];
  const meshes = [first, second].map(({ vertices, mesh: { indices } }, side) => ({
    positions: placePoints(vertices, compose(toMillimetres(second), poses[side])),
    indices,
    pieces: pieces[side] ?? NO_PIECES,
  }));
  const shown = regions.slice(0, CLOSE_UPS);
  const view = (camera: Camera, pixels: number, marked: Vector[] = []): ViewPair => ({
    pictures: meshes.map((mesh) => drawDifference(mesh, camera, pixels, distance)),
    marks: marked.map((point) => placeInPicture(camera, point)),
  });
  const front = bestCamera(meshes, { ...ballAround(meshes), up });
  const back = { ...front, towardsEye: along([0, 0, 0], front.towardsEye, -1) };
  return {
    whole: [front, back].map((camera) =>
      view(
        camera,
        WHOLE_PIXELS,
        shown.map(({ centre }) => centre),
      ),
    ),
    closeUps: shown.map(({ centre, size }) => {
      const radius = Math.min(
        front.radius,
        Math.max(LEAST_SPAN * front.radius, (SURROUNDINGS * Math.hypot(...size)) / 2),
      );
      return view(bestCamera(meshes, { centre, radius, up }), CLOSE_PIXELS);
    }),
  };
}
