// Makes a cloud stand for a surface: each point gets an outward normal, a share of the area, and its piece of crease.

import { quantile } from '../base/quantile.js';
import { type Address, withKernels } from '../kernels/kernels.js';
import type { Cloud } from '../mesh/cloud.js';
import type { Moments } from '../mesh/moments.js';
import { adoptNormals, facesInwards, roughTolerance, sharpen } from './normals.js';
import { planesOf } from './planes.js';
import { evenWeights, NEIGHBOURS, pointMoments } from './weights.js';

/** Points with a unit vector each, which count by their weights. */
export interface WeightedPoints {
  positions: Float32Array;
  directions: Float32Array;
  weights: Float32Array;
}

export interface CleanCloud {
  /** The directions are outward normals. Positions are measured from the centroid, in radii. */
  surface: WeightedPoints;
  /** The directions run along the creases. */
  creases: WeightedPoints;
  /** Each point's neighbours, itself first, and the distance to the farthest, in radii. */
  neighbours: Int32Array;
  reaches: Float32Array;
  moments: Moments;
  /** Whether it looks like what a scanner sees from one place. */
  isOneSided: boolean;
  /** The same by a lower bar, for where scans are expected. */
  mayBeOneSided: boolean;
}

const WORKING_POINTS = 6000;
/** Visibility is judged in pixels this wide, as a share of the usual distance to the farthest neighbour. */
const PIXEL = 0.8;
/** Keeps a cloud with no crease at all from having no weight. */
const LEAST_SHARPNESS = 0.001;
/** A scan's own normals lean to the scanner, and fitted ones find no firm inside. Nor do those of too few points. */
const ONE_SIDED = { lean: 0.3, firmness: 0.52, points: 400 };
/** Few closed clouds are less firm than this, and few scans more. */
const DOUBTFUL_FIRMNESS = 0.68;

/** The length of the mean normal: 0 on a closed surface, and 1 on a flat one. */
function lean({ directions, weights }: WeightedPoints): number {
  let [x, y, z, total] = [0, 0, 0, 0];
  for (let point = 0; point < weights.length; point++) {
    x += weights[point] * directions[3 * point];
    y += weights[point] * directions[3 * point + 1];
    z += weights[point] * directions[3 * point + 2];
    total += weights[point];
  }
  return Math.hypot(x, y, z) / total;
}

/** A tenth of points drawn at random have a neighbour within this share of their reach. Rays are evenly spaced. */
const CLUMPED = 0.11;
/** Clumped points are a scan only if they are noisy, and their fitted normals lean this much. */
const LEAST_LEAN = 0.15;

function areClumped(positions: Float32Array, neighbours: Int32Array, reaches: Float32Array): boolean {
  const gaps = reaches.map((reach, point) => {
    const [own, other] = [3 * point, 3 * neighbours[NEIGHBOURS * point + 1]];
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) squares += (positions[own + axis] - positions[other + axis]) ** 2;
    return Math.sqrt(squares) / reach;
  });
  return quantile(gaps, 0.1) < CLUMPED;
}

export interface CleaningOptions {
  /** The most points that are kept. */
  limit?: number;
  /** In a scan, the plane that holds most of a point's neighbours is often that of a row of rays, so none is sought. */
  isScan?: boolean;
}

export function cleanCloud(
  cloud: Pick<Cloud, 'positions' | 'normals'>,
  { limit = WORKING_POINTS, isScan = false }: CleaningOptions = {},
): CleanCloud {
  return withKernels((kernels) => {
    const planes = planesOf(kernels, cloud, { limit, isScan });
    const { count, unit, addresses: at } = planes;
    const floats = (address: Address, length: number) => kernels.view(Float32Array, address, length * count);
    const neighbours = kernels.view(Int32Array, at.neighbours, NEIGHBOURS * count).slice();
    const tolerance = isScan ? roughTolerance(planes) : sharpen(kernels, planes);
    const { weights, area } = evenWeights(planes, neighbours, planes.exact !== undefined);
    const moments = pointMoments(planes.positions, weights, area * unit ** 2);
    const { centroid, radius } = moments;
    const positions = new Float32Array(3 * count);
    for (let k = 0; k < positions.length; k++) positions[k] = (planes.positions[k] - centroid[k % 3]) / radius;
    const reaches = new Float32Array(count);
    for (let point = 0; point < count; point++) reaches[point] = (planes.radii[point] * unit) / radius;
    floats(at.positions, 3).set(positions);
    floats(at.radii, 1).set(reaches);

    const isSigned = adoptNormals(planes, floats(at.normals, 3), neighbours);
    const votes = kernels.visibilityVotes(
      at.positions,
      at.normals,
      kernels.put(weights),
      count,
      PIXEL * quantile(reaches, 0.5),
    );
    const firmness = isSigned
      ? undefined
      : kernels.orientNormals(at.positions, at.normals, count, at.neighbours, at.offsets, votes, tolerance);
    if (isSigned && facesInwards(floats(votes, 1), floats(at.normals, 3), positions))
      kernels.scalePositions(at.normals, 3 * count, -1);

    const found = floats(
      kernels.findCreases(at.positions, at.normals, count, at.neighbours, at.offsets, at.radii),
      7,
    ).slice();
    const sharpness = found.subarray(6 * count);
    // A crease's length is the area beside it over that strip's width.
    for (let point = 0; point < count; point++)
      sharpness[point] = ((sharpness[point] + LEAST_SHARPNESS) * weights[point]) / reaches[point];
    const surface = { positions, directions: floats(at.normals, 3).slice(), weights };
    const creases = {
      positions: found.subarray(0, 3 * count),
      directions: found.subarray(3 * count, 6 * count),
      weights: sharpness,
    };
    const isOpen = (bar: number) => (firmness === undefined ? lean(surface) > ONE_SIDED.lean : firmness < bar);
    // Points drawn from the faces of a sheet, or of a tangle of walls, find no inside either, but are the whole shape.
    const isWhole = () => (planes.exact || lean(surface) < LEAST_LEAN) && areClumped(positions, neighbours, reaches);
    const mayBeOneSided = isOpen(DOUBTFUL_FIRMNESS) && !isWhole();
    const isOneSided = mayBeOneSided && isOpen(ONE_SIDED.firmness) && count >= ONE_SIDED.points;
    return { surface, creases, neighbours, reaches, moments, isOneSided, mayBeOneSided };
  });
}
