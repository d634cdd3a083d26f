// Ways in which a mesh comes to harm. Each takes a mesh and a source of random numbers.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { range } from '../dist/base/arrays.js';
import { flipped, triples } from '../test/support/meshes.js';

await MeshoptSimplifier.ready;

export function simplified({ positions, indices }, share) {
  const wanted = 3 * Math.floor((share * indices.length) / 3);
  return { positions, indices: MeshoptSimplifier.simplify(indices, positions, 3, wanted, 1)[0] };
}

/** Moves each vertex along each axis by a normal deviate, whose deviation is `share` of the box's diagonal. */
function noisy({ positions, indices }, share, random) {
  const sides = range(3).map((axis) => {
    const values = positions.filter((_, at) => at % 3 === axis).sort();
    return values.at(-1) - values[0];
  });
  const deviation = share * Math.hypot(...sides);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return { positions: positions.map((value) => value + deviation * normal()), indices };
}

export const DAMAGE = {
  'simplified to a tenth': (mesh) => simplified(mesh, 0.1),
  'noise of 0.3% of the diagonal': (mesh, random) => noisy(mesh, 0.003, random),
  'half the faces flipped': flipped,
  'a tenth of the faces lost': ({ positions, indices }, random) => ({
    positions,
    indices: triples(indices)
      .filter(() => random() >= 0.1)
      .flat(),
  }),
};
