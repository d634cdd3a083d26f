// Draws from a cloud the samples that a mesh's faces and edges would give.
import { seededRandom } from '../base/random.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import type { Vector } from '../mesh/mesh.js';
import { stretchAlong, transformMesh } from '../mesh/transform.js';
import type { CleanCloud, WeightedPoints } from './clean-cloud.js';
import { NEIGHBOURS } from './weights.js';

/** Nearly all of any surface lies within this many radii of its centroid. */
const HALF_WIDTH = 2;
/** A point that is drawn again moves up to this share of the way to one of so many neighbours. */
const MOVE = { share: 0.7, neighbours: 6 };

/** The point that falls in each of `count` equal slices of the weight. */
function drawByWeight(weights: Float32Array, count: number, phase: number): Int32Array {
  let total = 0;
  for (let point = 0; point < weights.length; point++) total += weights[point];
  const drawn = new Int32Array(count);
  for (let sample = 0, point = 0, covered = weights[0]; sample < count; sample++) {
    while (covered <= ((sample + phase) * total) / count && point < weights.length - 1) covered += weights[++point];
    drawn[sample] = point;
  }
  return drawn;
}

function laidOut({ positions, directions }: WeightedPoints, drawn: Int32Array): Float32Array {
  const count = drawn.length;
  const samples = new Float32Array(6 * count);
  for (let axis = 0; axis < 3; axis++)
    for (let sample = 0; sample < count; sample++) {
      samples[axis * count + sample] = positions[3 * drawn[sample] + axis];
      samples[(3 + axis) * count + sample] = directions[3 * drawn[sample] + axis];
    }
  return samples;
}

/**
 * Six arrays of `count`: x, y, z, and the normal's x, y, z. A point that is drawn again moves along its plane, part of
 * the way to a neighbour, which keeps it on a thin part.
 */
export function sampleCloud({ surface, neighbours }: CleanCloud, count: number, seed = 0): Float32Array {
  const { positions, directions, weights } = surface;
  const random = seededRandom(seed);
  const drawn = drawByWeight(weights, count, random());
  const samples = laidOut(surface, drawn);
  for (let sample = 1; sample < count; sample++) {
    if (drawn[sample] !== drawn[sample - 1]) continue;
    const own = 3 * drawn[sample];
    const other = 3 * neighbours[NEIGHBOURS * drawn[sample] + 1 + Math.floor(MOVE.neighbours * random())];
    const share = MOVE.share * Math.sqrt(random());
    let height = 0;
    for (let axis = 0; axis < 3; axis++)
      height += (positions[other + axis] - positions[own + axis]) * directions[own + axis];
    for (let axis = 0; axis < 3; axis++)
      samples[axis * count + sample] +=
        share * (positions[other + axis] - positions[own + axis] - height * directions[own + axis]);
  }
  return samples;
}

/** The same for a power of two, ordered so that every leading part covers the surface evenly. */
export function spreadCloud(kernels: Kernels, cloud: CleanCloud, count: number): Address {
  return kernels.spreadPoints(kernels.put(sampleCloud(cloud, count)), count, HALF_WIDTH);
}

/** Six arrays of `count`: x, y, z, and the crease's direction. A point that is drawn again moves along its crease. */
export function sampleCreases({ creases, reaches }: CleanCloud, count: number): Float32Array {
  const random = seededRandom(count);
  const drawn = drawByWeight(creases.weights, count, random());
  const samples = laidOut(creases, drawn);
  for (let sample = 0; sample < count; sample++) {
    const step = (random() - 0.5) * reaches[drawn[sample]];
    for (let axis = 0; axis < 3; axis++) samples[axis * count + sample] += step * samples[(3 + axis) * count + sample];
  }
  return samples;
}

/** The cloud's surface, scaled by each factor along its axis. The axes are unit vectors at right angles. */
export function stretchCloud(cloud: CleanCloud, axes: Vector[], factors: number[]): CleanCloud {
  const moved = (positions: Float32Array, by: number[]) =>
    transformMesh({ positions, indices: new Uint32Array(0), origin: [0, 0, 0], width: 1 }, stretchAlong(axes, by))
      .positions;
  // A normal shrinks where the surface stretches, and its length then goes with the area.
  const directions = moved(
    cloud.surface.directions,
    factors.map((factor) => 1 / factor),
  );
  const weights = cloud.surface.weights.map((weight, point) => {
    const length = Math.sqrt(
      directions[3 * point] ** 2 + directions[3 * point + 1] ** 2 + directions[3 * point + 2] ** 2,
    );
    for (let at = 3 * point; at < 3 * point + 3; at++) directions[at] /= length;
    return weight * length;
  });
  return { ...cloud, surface: { positions: moved(cloud.surface.positions, factors), directions, weights } };
}
