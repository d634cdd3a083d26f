// How high points of each mesh stand over the smooth surface that the other stands for.
import type { Address, Kernels } from '../kernels/kernels.js';
import type { Vector } from '../mesh/mesh.js';
import type { Placement } from '../mesh/scene.js';
import { bothWays, type SurfacePair } from './pair.js';
import type { Surface } from './surface.js';

/** The layout of what `measureResiduals` gives for each probe. */
export const RESIDUAL = 12;
export const HEIGHT = 3;
const NORMAL = 4;
export const DOUBT = 7;
export const PATCH = 8;
const COARSE_FACE = 9;
const RIVAL_FACE = 10;

/** In radii. A probe that is farther from the other mesh has no counterpart there. */
export const REACH = 0.15;

/** Measures again over surfaces of revolution. It gives the probes whose doubt is now a bound, and no longer a guess. */
function sharpen(kernels: Kernels, address: Address, count: number, surface: Surface): Set<number> {
  const values = kernels.view(Float32Array, address, RESIDUAL * count);
  const faces = kernels.view(Int32Array, address, RESIDUAL * count);
  const vectorAt = (at: number): Vector => [values[at], values[at + 1], values[at + 2]];
  const bounded = new Set<number>();
  for (let probe = 0, at = 0; probe < count; probe++, at += RESIDUAL) {
    if (faces[at + COARSE_FACE] < 0) continue;
    const [own, rival] = [faces[at + COARSE_FACE], faces[at + RIVAL_FACE]].map((face) =>
      face < 0 ? undefined : surface.revolutions.heightOver(face, vectorAt(at), vectorAt(at + NORMAL)),
    );
    if (!own) continue;
    // Where a wall is thinner than its chords sag, the nearest triangle may be of its other side.
    const found = rival && Math.abs(rival.height) < Math.abs(own.height) ? rival : own;
    if (found.doubt > values[at + DOUBT]) continue;
    values[at + HEIGHT] = found.height;
    values[at + DOUBT] = found.doubt;
    bounded.add(probe);
  }
  return bounded;
}

export function residualsOf(
  pair: SurfacePair,
  pose: Placement,
  slack: number,
  corners: number,
  samples: number,
  reach = REACH,
) {
  return bothWays(pair, pose).map(({ own, other, placement, unit }) => {
    const { address: probes, count } = own.probes(corners, samples);
    const [tree, chords] = [other.put('tree'), other.put('chords')];
    const address = pair.kernels.measureResiduals(probes, tree, chords, placement, reach, slack / unit);
    return { address, count, unit, bounded: sharpen(pair.kernels, address, count, other.surface) };
  });
}
