// Finds smooth faces that have moved by less than their chords sag.
import { groupBy, range } from '../base/arrays.js';
import type { Placement } from '../mesh/scene.js';
import type { SurfacePair } from './pair.js';
import { DOUBT, HEIGHT, PATCH, RESIDUAL, residualsOf } from './residuals.js';
import { wobbleOf } from './slack.js';

const VOTING_CORNERS = 65_536;
const LEAST_VOTES = 6;
/** A patch has moved if this share of its corners lie on one side of it. */
const MAJORITY = 0.7;
/** Or if at least this share of them are sure to within half its median shift, and this share of those show it. */
const LEAST_SURE = 0.1;
const SURE_MAJORITY = 0.9;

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
  return residualsOf(pair, pose, slack, VOTING_CORNERS, 0).map(({ address, count, unit, bounded }) => {
    const values = pair.kernels.view(Float32Array, address, RESIDUAL * count);
    const patches = pair.kernels.view(Int32Array, address, RESIDUAL * count);
    const byPatch = groupBy(range(count), (probe) => patches[RESIDUAL * probe + PATCH]);
    const voteOf = (probe: number) => ({
      height: values[RESIDUAL * probe + HEIGHT],
      allowed: slack / unit + values[RESIDUAL * probe + DOUBT],
    });
    // A fillet shares its patch with the faces that it joins, so a change to it may have no majority.
    const isSurelyOff = (probe: number) =>
      bounded.has(probe) && Math.abs(voteOf(probe).height) > voteOf(probe).allowed + wobbleOf(pair.to.surface) / unit;
    return byPatch
      .filter((probes) => hasMoved(probes.map(voteOf)) || probes.filter(isSurelyOff).length >= LEAST_VOTES)
      .map(([probe]) => patches[RESIDUAL * probe + PATCH]);
  });
}
