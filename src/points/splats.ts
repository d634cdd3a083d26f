// A cloud as small discs along its normals, so that whatever draws a mesh draws it.
import { quantile } from '../base/quantile.js';
import { isCloud } from '../mesh/cloud.js';
import { type Mesh, recentre, type Vector } from '../mesh/mesh.js';
import { cross, unit } from '../mesh/vector.js';
import { cleanCloud } from './clean-cloud.js';

const SHOWN_POINTS = 20_000;
const CORNERS = 6;
/** A disc's radius as a share of the distance to its farthest neighbour, up to twice the usual and this many radii. */
const DISC = { share: 0.36, most: 0.07 };

/** A mesh is given back as it is. */
export function drawable(shape: Mesh): Mesh {
  if (!isCloud(shape)) return shape;
  const { surface, reaches, moments } = cleanCloud(shape, { limit: SHOWN_POINTS });
  const largest = Math.min(DISC.most, 2 * DISC.share * quantile(reaches, 0.5));
  const shown = [...reaches.keys()].filter((point) => surface.weights[point] > 0);
  const positions = new Float64Array(3 * CORNERS * shown.length);
  const indices = new Uint32Array(3 * (CORNERS - 2) * shown.length);
  for (const [disc, point] of shown.entries()) {
    const normal = [...surface.directions.subarray(3 * point, 3 * point + 3)] as Vector;
    const across = unit(cross(normal, Math.abs(normal[0]) < Math.SQRT1_2 ? [1, 0, 0] : [0, 1, 0]));
    const along = cross(normal, across);
    const size = Math.min(largest, DISC.share * reaches[point]);
    const first = CORNERS * disc;
    for (let corner = 0; corner < CORNERS; corner++) {
      const angle = (2 * Math.PI * corner) / CORNERS;
      for (let axis = 0; axis < 3; axis++) {
        const place =
          surface.positions[3 * point + axis] + size * (Math.cos(angle) * across[axis] + Math.sin(angle) * along[axis]);
        positions[3 * (first + corner) + axis] = shape.origin[axis] + moments.centroid[axis] + moments.radius * place;
      }
      if (corner >= 2)
        indices.set([first, first + corner - 1, first + corner], 3 * ((CORNERS - 2) * disc + corner - 2));
    }
  }
  return recentre(positions, indices);
}
