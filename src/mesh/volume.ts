import { rankDescending, sum } from '../base/arrays.js';
import type { Kernels } from '../kernels/kernels.js';
import type { CleanMesh } from './clean.js';
import type { Groups } from './components.js';
import { Enclosures, RAY_WORK } from './enclosure.js';
import { type LoadedMesh, loadMesh } from './loaded.js';

/** A cavity is looked for inside this many of the largest components. */
const OUTER_COMPONENTS = 64;

/**
 * What a watertight mesh encloses, in its units cubed. `outwards` is the mesh with each component wound outwards. One is
 * a cavity if it lies inside a solid one and its file winds it the other way. Overlapping components each count whole.
 */
export function enclosedVolume(kernels: Kernels, mesh: CleanMesh, outwards: LoadedMesh, components: Groups): number {
  const { count, ofVertex } = components;
  const volumesOf = ({ positions, indices, faces, unit }: LoadedMesh) => {
    const address = kernels.signedVolumes(positions, indices, faces, kernels.put(ofVertex), count);
    return kernels.view(Float64Array, address, count).map((volume) => volume * unit ** 3);
  };
  const volumes = volumesOf(outwards);
  if (count === 1) return volumes[0];
  const given = volumesOf(loadMesh(kernels, mesh));
  const enclosures = new Enclosures(kernels, outwards, components);
  const largestFirst = rankDescending(volumes);
  const outers = largestFirst.slice(0, OUTER_COMPONENTS);
  let raysLeft = Math.ceil(RAY_WORK / outwards.faces);
  for (const inner of largestFirst) {
    const mayBeCavityOf = (outer: number) => volumes[outer] > 0 && given[outer] * given[inner] < 0;
    const byBox = outers.filter((outer) => enclosures.boxHolds(outer, inner));
    if (!byBox.some(mayBeCavityOf)) continue;
    // The smallest pores of a foam are judged by their boxes alone.
    const around = raysLeft-- > 0 ? enclosures.around(inner) : byBox;
    const nearest = byBox.findLast((outer) => around.includes(outer));
    if (nearest !== undefined && mayBeCavityOf(nearest)) volumes[inner] *= -1;
  }
  return sum(volumes);
}
