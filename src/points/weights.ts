// How much of the surface each point of a cloud stands for.

import { quantile } from '../base/quantile.js';
import type { Vector } from '../mesh/mesh.js';
import { type Moments, principalAxes } from '../mesh/moments.js';

/** As the kernels find them, with the point itself. */
export const NEIGHBOURS = 16;
/**
 * An outlier's neighbours are `apart` times as far from it as theirs are from them; or `adrift` times as far as is
 * usual in the cloud, and they stray from any plane by this share of that.
 */
const OUTLIER = { apart: 2, adrift: 3, stray: 0.1 };
/**
 * In a cloud that was sampled exactly from faces, density is evened out only past these multiples of the usual. Within
 * them it is chance, or the two sides of a thin wall, which a mesh counts twice too.
 */
const EXACT_DENSITY = { sparse: 1.5, dense: 2 };
/** Where the sparsest tenth and the densest differ by more than this, neither explains it. */
const UNEVEN = 8;
/** No point counts for more than so many usual ones. */
const MOST_WEIGHT = 30;

interface Neighbourhoods {
  masses: Float32Array;
  radii: Float32Array;
  strays: Float32Array;
}

/** Gives each point's weight, which is 0 for an outlier, and about the whole area. */
export function evenWeights({ masses, radii, strays }: Neighbourhoods, neighbours: Int32Array, isExact: boolean) {
  const count = masses.length;
  const sparseness = new Float32Array(count);
  const weights = new Float32Array(count);
  const usualRadius = quantile(radii, 0.5);
  for (let point = 0; point < count; point++) {
    let [mass, squares, radius] = [0, 0, 0];
    for (let at = NEIGHBOURS * point; at < NEIGHBOURS * (point + 1); at++) {
      const other = neighbours[at];
      mass += masses[other];
      radius += radii[other];
      squares += radii[other] * radii[other];
    }
    sparseness[point] = squares / mass;
    const isApart = radii[point] > (OUTLIER.apart * radius) / NEIGHBOURS;
    const isAdrift = radii[point] > OUTLIER.adrift * usualRadius && strays[point] > OUTLIER.stray;
    weights[point] = isApart || isAdrift ? 0 : masses[point];
  }
  const usual = quantile(sparseness, 0.5);
  const isNearlyEven = quantile(sparseness, 0.9) < UNEVEN * quantile(sparseness, 0.1);
  const { sparse, dense } = isExact && isNearlyEven ? EXACT_DENSITY : { sparse: 1, dense: 1 };
  let area = 0;
  for (let point = 0; point < count; point++) {
    const ratio = sparseness[point] / usual;
    area += (weights[point] * Math.PI * sparseness[point]) / (NEIGHBOURS - 1);
    weights[point] *= ratio > sparse ? Math.min(ratio / sparse, MOST_WEIGHT) : Math.min(1, ratio * dense);
  }
  return { weights, area };
}

export function pointMoments(positions: Float32Array, weights: Float32Array, area: number): Moments {
  const sums = new Float64Array(9);
  let total = 0;
  for (let point = 0; point < weights.length; point++) {
    const weight = weights[point];
    total += weight;
    for (let axis = 0; axis < 3; axis++) {
      const value = weight * positions[3 * point + axis];
      sums[axis] += value;
      sums[3 + axis] += value * positions[3 * point + axis];
      sums[6 + axis] += value * positions[3 * point + ((axis + 1) % 3)];
    }
  }
  const [x, y, z, ...means] = sums.map((sum) => sum / total);
  const covariance = [x * x, y * y, z * z, x * y, y * z, z * x].map((product, k) => means[k] - product);
  const [xx, yy, zz, xy, yz, zx] = covariance;
  const extents = principalAxes(covariance).map(([a, b, c]) =>
    Math.sqrt(Math.max(0, xx * a * a + yy * b * b + zz * c * c + 2 * (xy * a * b + yz * b * c + zx * c * a))),
  );
  return { area, centroid: [x, y, z], covariance, radius: Math.sqrt(xx + yy + zz), extents: extents as Vector };
}
