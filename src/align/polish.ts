// Aligns the smooth surfaces that two meshes stand for, and lets go of the places where they differ. Closest points
// alone would be pulled aside by the chords' sag, and by the very change that is sought.
import { groupBy, range } from '../base/arrays.js';
import type { Address } from '../kernels/kernels.js';
import { IDENTITY, type Placement } from '../mesh/scene.js';
import { bothWays, type SurfacePair } from './pair.js';
import { emptySystem, putPlacement, stepped } from './refine.js';

/** The layout of what `measureResiduals` gives for each probe. */
const RESIDUAL = 12;
const HEIGHT = 3;
const DOUBT = 7;
const PATCH = 8;

const POLISHED_CORNERS = 128;
const POLISHED_SAMPLES = 64;
/** In radii. A probe that is farther from the other mesh has no counterpart there. */
const REACH = 0.15;
/** The search narrows with the noise, since a probe that is so far off has no weight. */
const NOISES_IN_REACH = 10;
const LEAST_REACH = 0.04;
const MAX_ROUNDS = 16;
/** The distance at which a probe counts half shrinks by this each round (graduated non-convexity). */
const COOLING = 0.4;
const DAMPING = 1e-3;

const VOTING_CORNERS = 65_536;
const LEAST_VOTES = 6;
/** A patch has moved if this share of its corners lie on one side of it. */
const MAJORITY = 0.7;
/** Or if at least this share of them are sure to within half its median shift, and this share of those show it. */
const LEAST_SURE = 0.1;
const SURE_MAJORITY = 0.9;

function residualsOf(
  pair: SurfacePair,
  pose: Placement,
  slack: number,
  corners: number,
  samples: number,
  reach = REACH,
) {
  return bothWays(pair, pose).map(({ own, other, placement, unit }) => {
    const { address, count } = own.probes(corners, samples);
    const [tree, chords] = [other.put('tree'), other.put('chords')];
    return {
      address: pair.kernels.measureResiduals(address, tree, chords, placement, reach, slack / unit),
      count,
      unit,
    };
  });
}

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

/** On a coarse face that curves both ways, most corners are too unsure to show a small shift, and would outvote the rest. */
function hasMoved(corners: { height: number; allowed: number }[]): boolean {
  if (corners.length < LEAST_VOTES) return false;
  const shift = new Float32Array(corners.map(({ height }) => height)).sort()[corners.length >> 1];
  const shareShifted = (voters: typeof corners) =>
    voters.filter(({ height, allowed }) => Math.sign(shift) * height > allowed).length / voters.length;
  const sure = corners.filter(({ allowed }) => allowed < Math.abs(shift) / 2);
  return (
    shareShifted(corners) >= MAJORITY ||
    (sure.length >= Math.max(LEAST_VOTES, LEAST_SURE * corners.length) && shareShifted(sure) >= SURE_MAJORITY)
  );
}

/**
 * The smooth patches of `to`, and then of `from`, that have the other mesh's corners all to one side. Each corner alone
 * may be within the chords' allowance, as when a coarse bore is a little wider.
 */
export function movedPatches(pair: SurfacePair, pose: Placement, slack: number): number[][] {
  return residualsOf(pair, pose, slack, VOTING_CORNERS, 0).map(({ address, count, unit }) => {
    const values = pair.kernels.view(Float32Array, address, RESIDUAL * count);
    const patches = pair.kernels.view(Int32Array, address, RESIDUAL * count);
    const byPatch = groupBy(range(count), (probe) => patches[RESIDUAL * probe + PATCH]);
    const voteOf = (probe: number) => ({
      height: values[RESIDUAL * probe + HEIGHT],
      allowed: slack / unit + values[RESIDUAL * probe + DOUBT],
    });
    return byPatch.filter((probes) => hasMoved(probes.map(voteOf))).map(([probe]) => patches[RESIDUAL * probe + PATCH]);
  });
}
