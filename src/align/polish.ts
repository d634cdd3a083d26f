// Aligns the smooth surfaces that two meshes stand for, and lets go of the places where they differ. Closest points
// alone would be pulled aside by the chords' sag, and by the very change that is sought.
import type { Address } from '../kernels/kernels.js';
import { IDENTITY, type Placement } from '../mesh/scene.js';
import type { SurfacePair } from './pair.js';
import { emptySystem, putPlacement, stepped } from './refine.js';
import { HEIGHT, PATCH, REACH, RESIDUAL, residualsOf } from './residuals.js';

const POLISHED_CORNERS = 128;
const POLISHED_SAMPLES = 64;
/** The search narrows with the noise, since a probe that is so far off has no weight. */
const NOISES_IN_REACH = 10;
const LEAST_REACH = 0.04;
const MAX_ROUNDS = 16;
/** The distance at which a probe counts half shrinks by this each round (graduated non-convexity). */
const COOLING = 0.4;
const DAMPING = 1e-3;

function sortedHeights({ kernels }: SurfacePair, blocks: { address: Address; count: number }[]): Float32Array {
  const heights: number[] = [];
  for (const { address, count } of blocks) {
    const values = kernels.view(Float32Array, address, RESIDUAL * count);
    const patches = kernels.view(Int32Array, address, RESIDUAL * count);
    for (let at = 0; at < values.length; at += RESIDUAL)
      if (patches[at + PATCH] >= 0) heights.push(Math.abs(values[at + HEIGHT]));
  }
  return new Float32Array(heights).sort();
}

/** `slack` is the distance that rounding explains. */
export function polishPose(pair: SurfacePair, start: Placement, slack: number, keepsScale: boolean): Placement {
  const { kernels } = pair;
  let pose = start;
  let noise = Infinity;
  for (let round = 0, settled = 0; round < MAX_ROUNDS && settled < 2; round++) {
    const reach = Math.min(REACH, LEAST_REACH + NOISES_IN_REACH * noise);
    const [forwards, backwards] = residualsOf(pair, pose, 0, POLISHED_CORNERS, POLISHED_SAMPLES, reach);
    const heights = sortedHeights(pair, [forwards, backwards]);
    const quantile = (share: number) => heights[Math.floor(share * heights.length)] ?? 0;
    const least = Math.max(Math.min(slack / 2, 1e-4), quantile(0.25));
    noise = Math.max(least, round === 0 ? quantile(0.9) : COOLING * noise);
    if (noise < 1.2 * least) settled++;
    const system = emptySystem(kernels);
    kernels.addEquations(system, forwards.address, forwards.count, putPlacement(kernels, IDENTITY), 1, noise);
    kernels.addEquations(system, backwards.address, backwards.count, putPlacement(kernels, pose), -1, noise);
    pose = stepped(kernels, system, pose, { damping: DAMPING, keepsScale });
  }
  return pose;
}
