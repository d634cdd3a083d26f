import { range } from '../../src/base/arrays.js';
import { seededRandom } from '../../src/base/random.js';
import { cross, unit } from '../../src/mesh/vector.js';
import { triples } from './meshes.js';

/** Points drawn at random by area, with their faces' normals. It shares no code with the product's sampler. */
export function sampled({ positions, indices }, count, seed = 0) {
  const random = seededRandom(seed);
  const vertices = triples(positions);
  let total = 0;
  const faces = triples(indices).map((corners) => {
    const [a, b, c] = corners.map((corner) => vertices[corner]);
    const [u, v] = [b, c].map((end) => end.map((value, axis) => value - a[axis]));
    total += Math.hypot(...cross(u, v));
    return { a, u, v, upTo: total };
  });
  const drawn = range(count).map(() => {
    const place = random() * total;
    const { a, u, v } = faces.find(({ upTo }) => upTo >= place);
    const [reach, share] = [Math.sqrt(random()), random()];
    const point = a.map((value, axis) => value + reach * (share * u[axis] + (1 - share) * v[axis]));
    return { point, normal: unit(cross(u, v)) };
  });
  return { points: drawn.flatMap(({ point }) => point), normals: drawn.flatMap(({ normal }) => normal) };
}

export const pointsOn = (mesh, count, seed) => ({ points: sampled(mesh, count, seed).points });

export const xyz = ({ points }) =>
  `${triples(points)
    .map((point) => point.join(' '))
    .join('\n')}\n`;

/** In the file's own coordinates. */
export const placesOf = ({ positions, origin }) => Array.from(positions, (value, at) => value + origin[at % 3]);
