// Simulated depth scans: what a pinhole camera sees of a mesh, with noise along each ray.
import { range } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { type Random, seededRandom } from '../base/random.js';
import type { CleanMesh } from '../mesh/clean.js';
import type { Vector } from '../mesh/mesh.js';
import { rasterise } from '../mesh/rasterise.js';
import { randomRotation } from '../mesh/transform.js';
import { cross, dot, unit } from '../mesh/vector.js';
import { type CleanCloud, cleanCloud } from './clean-cloud.js';

/** How many points it gives, and how far it may warp them. */
interface Scanner {
  wanted: number;
  least: number;
  most: number;
  ripple?: number;
}

/** Each is drawn anew for each scan. The distance and the noise are in widths of the mesh's bounding sphere. */
const DISTANCE = [1.5, 5];
const NOISE = [0.0003, 0.004];
/** The picture is drawn at the first size, and again with larger or smaller pixels if it has far more or fewer points. */
const PIXELS = { first: 64, least: 24, most: 256 };
const SCANNER: Scanner = { wanted: 1600, least: 300, most: 4000 };
/**
 * A real depth camera errs alike over whole patches, which thinning cannot average out. Its ripples have a height at
 * each corner of a grid over the picture, with a deviation of up to `ripple` widths.
 */
const RIPPLE_CELLS = 10;
const TRAINING_SCANNER: Scanner = { ...SCANNER, ripple: 0.02 };
/**
 * A scan is thinned to so many points, which hides how fine its scanner is. A real one is described at each count, and
 * the mean has less sampling noise. A simulated one has one of them, since the fit evens out their noise.
 */
export const SCAN_POINTS = [800, 600, 450];
const GOLDEN_ANGLE = 2.399963229728653;

const between = ([low, high]: number[], random: Random) => low + (high - low) * random();

/** Three even draws add up to a bell. Its deviation is 1. */
const bell = (random: Random) => 2 * (random() + random() + random() - 1.5);

/** A smooth random height at each place of the unit square. */
function ripples(deviation: number, random: Random): (x: number, y: number) => number {
  const side = RIPPLE_CELLS + 1;
  const heights = new Float32Array(side * side).map(() => deviation * bell(random));
  const alongRow = (at: number, share: number) => heights[at] + share * (heights[at + 1] - heights[at]);
  return (x, y) => {
    const [across, down] = [x * RIPPLE_CELLS, y * RIPPLE_CELLS];
    const corner = Math.floor(down) * side + Math.floor(across);
    return (1 - (down % 1)) * alongRow(corner, across % 1) + (down % 1) * alongRow(corner + side, across % 1);
  };
}

/** In the camera's frame and the mesh's units. `eye` is the unit vector from the centroid to the camera. */
export function depthScan(mesh: CleanMesh, eye: Vector, random: Random, scanner = SCANNER): Float32Array {
  const { positions, indices, moments } = mesh;
  const right = unit(cross(eye, [random() - 0.5, random() - 0.5, random() - 0.5]));
  const local = new Float32Array(positions.length);
  for (const [axis, direction] of [right, cross(eye, right), eye].entries()) {
    const [x, y, z] = direction;
    const centre = dot(direction, moments.centroid);
    for (let at = 0; at < local.length; at += 3)
      local[at + axis] = x * positions[at] + y * positions[at + 1] + z * positions[at + 2] - centre;
  }
  let squaredReach = 0;
  for (let at = 0; at < local.length; at += 3)
    squaredReach = Math.max(squaredReach, local[at] ** 2 + local[at + 1] ** 2 + local[at + 2] ** 2);
  const width = 2 * Math.sqrt(squaredReach);
  const distance = width * between(DISTANCE, random);
  const noise = width * between(NOISE, random);
  // The square leaves many scans nearly true, as a good scanner's are.
  const rippleAt = scanner.ripple ? ripples(width * scanner.ripple * random() ** 2, random) : () => 0;
  const seen = new Float32Array(local.length);

  const scanAt = (side: number): number[] => {
    const focal = ((side - 2) / width) * Math.sqrt(distance ** 2 - squaredReach);
    for (let at = 0; at < local.length; at += 3) {
      // The inverse of depth is linear across a picture, as the rasteriser needs.
      const scale = focal / (distance - local[at + 2]);
      seen[at] = side / 2 + scale * local[at];
      seen[at + 1] = side / 2 + scale * local[at + 1];
      seen[at + 2] = distance / (distance - local[at + 2]);
    }
    const { depths } = rasterise(seen, indices, side);
    const points: number[] = [];
    for (let pixel = 0; pixel < depths.length; pixel++) {
      if (!(depths[pixel] > 0)) continue;
      const column = pixel % side;
      const row = (pixel - column) / side;
      const depth = distance / depths[pixel] + noise * bell(random) + rippleAt(column / side, row / side);
      points.push(((column - side / 2) * depth) / focal, ((row - side / 2) * depth) / focal, distance - depth);
    }
    return points;
  };
  const first = scanAt(PIXELS.first);
  const count = first.length / 3;
  if (count >= scanner.least && count <= scanner.most) return new Float32Array(first);
  const side = Math.round(PIXELS.first * Math.sqrt(scanner.wanted / count));
  return new Float32Array(scanAt(Math.max(PIXELS.least, Math.min(PIXELS.most, side))));
}

/** From directions spread evenly round the mesh. A view that shows next to nothing, as of a sheet's edge, is left out. */
export function simulateScans(mesh: CleanMesh, count: number): CleanCloud[] {
  // The mesh's own numbers give each mesh other views, whatever its name or its place in a data set.
  const random = seededRandom(mesh.indices.length, ...new Int32Array(Float32Array.from(mesh.moments.extents).buffer));
  const turn = randomRotation(random);
  return range(count).flatMap((view) => {
    const height = 1 - (2 * view + 1) / count;
    const ring = Math.sqrt(1 - height * height);
    const even: Vector = [ring * Math.cos(GOLDEN_ANGLE * view), ring * Math.sin(GOLDEN_ANGLE * view), height];
    const eye = [0, 3, 6].map((row) => dot(turn.slice(row, row + 3) as Vector, even)) as Vector;
    try {
      return [
        cleanCloud(
          { positions: depthScan(mesh, eye, random, TRAINING_SCANNER) },
          { limit: SCAN_POINTS[view % SCAN_POINTS.length], isScan: true },
        ),
      ];
    } catch (error) {
      if (error instanceof MeshkindError) return [];
      throw error;
    }
  });
}
