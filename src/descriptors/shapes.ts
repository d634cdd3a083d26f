// Describes whatever a file held: a mesh, less its far specks, or a cloud.

import { type Cloud, isCloud } from '../mesh/cloud.js';
import type { Mesh, Vector } from '../mesh/mesh.js';
import { principalAxes } from '../mesh/moments.js';
import { type CleanCloud, cleanCloud } from '../points/clean-cloud.js';
import { SCAN_POINTS, simulateScans } from '../points/scans.js';
import { cleanWithoutSpecks } from '../points/specks.js';
import { type Description, describeCloud, describeMesh, FINGERPRINT_RECIPE, type Recipe } from './descriptors.js';
import { describeForSearch, type SearchFacts } from './search-facts.js';
import { packSketch } from './sketch.js';

/** `clean` is `cloud` after cleaning. */
function describePoints(cloud: Cloud, clean: CleanCloud, recipe: Recipe): Description {
  if (!(recipe.expectsScans ? clean.mayBeOneSided : clean.isOneSided)) return describeCloud(clean, recipe);
  const thinned = SCAN_POINTS.map((limit) => describeCloud(cleanCloud(cloud, { limit, isScan: true }), recipe).values);
  const values = thinned[0].map((_, at) => {
    let total = 0;
    for (const each of thinned) total += each[at];
    return thinned[0] instanceof Int8Array ? Math.round(total / thinned.length) : total / thinned.length;
  });
  return { values, extents: clean.moments.extents, oneSided: true };
}

export function describeShape(shape: Mesh, recipe: Recipe): Description {
  if (isCloud(shape)) return describePoints(shape, cleanCloud(shape), recipe);
  const clean = cleanWithoutSpecks(shape);
  const description = describeMesh(clean, recipe);
  if (!recipe.scans) return description;
  return { ...description, scans: simulateScans(clean, recipe.scans).map((scan) => describeCloud(scan, recipe)) };
}

/** The sides of its box along its principal axes, without its outliers, largest first. */
function cloudDimensions({ surface: { positions, weights }, moments }: CleanCloud): Vector {
  const sides = principalAxes(moments.covariance).map(([x, y, z]) => {
    let [low, high] = [Infinity, -Infinity];
    for (let point = 0; point < weights.length; point++) {
      if (weights[point] === 0) continue;
      const along = x * positions[3 * point] + y * positions[3 * point + 1] + z * positions[3 * point + 2];
      low = Math.min(low, along);
      high = Math.max(high, along);
    }
    return (high - low) * moments.radius;
  });
  return sides.sort((a, b) => b - a) as Vector;
}

/** A sketch is made of triangles, so a cloud's is empty. */
export function describeShapeForSearch(shape: Mesh): Description & SearchFacts {
  if (!isCloud(shape)) return describeForSearch(cleanWithoutSpecks(shape));
  const cloud = cleanCloud(shape);
  const sketch = packSketch({ keys: new Uint32Array(0), components: [], faces: 0, componentCount: 0 });
  return { ...describePoints(shape, cloud, FINGERPRINT_RECIPE), dimensions: cloudDimensions(cloud), sketch };
}
