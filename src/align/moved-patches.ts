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
/** A patch whose corners are more unsure than this may hide a change of 0.1 mm. */
const UNSURE_MILLIMETRES = 0.04;

/** A corner of one mesh over a patch of the other. */
interface Vote {
  patch: number;
  height: number;
  allowed: number;
  /** Whether `allowed` is a bound, and not a guess. */
  isBounded: boolean;
}

function median(values: number[]): number {
  return new Float32Array(values).sort()[values.length >> 1];
}

/** For `to` and then `from`, the votes on each patch that has enough. */
function votesOf(pair: SurfacePair, pose: Placement, slack: number): Vote[][][] {
  return residualsOf(pair, pose, slack, VOTING_CORNERS, 0).map(({ address, count, unit, bounded }) => {
    const values = pair.kernels.view(Float32Array, address, RESIDUAL * count);
    const patches = pair.kernels.view(Int32Array, address, RESIDUAL * count);
    const votes = range(count).map((probe) => ({
      patch: patches[RESIDUAL * probe + PATCH],
      height: unit * values[RESIDUAL * probe + HEIGHT],
      allowed: slack + unit * values[RESIDUAL * probe + DOUBT],
      isBounded: bounded.has(probe),
    }));
    return groupBy(votes, ({ patch }) => patch).filter(({ length }) => length >= LEAST_VOTES);
  });
}

/** On a coarse face that curves both ways, most corners are too unsure to show a small shift, and would outvote the rest. */
function hasShifted(votes: Vote[]): boolean {
  const shift = median(votes.map(({ height }) => height));
  const shareShifted = (voters: Vote[]) =>
    voters.filter(({ height, allowed }) => Math.sign(shift) * height > allowed).length / voters.length;
  const sure = votes.filter(({ allowed }) => allowed < Math.abs(shift) / 2);
  return (
    shareShifted(votes) >= MAJORITY ||
    (sure.length >= Math.max(LEAST_VOTES, LEAST_SURE * votes.length) && shareShifted(sure) >= SURE_MAJORITY)
  );
}

/** A fillet shares its patch with the faces that it joins, so a change to it may have no majority. */
function isOffInPart(votes: Vote[], wobble: number): boolean {
  const off = votes.filter(({ height, allowed, isBounded }) => isBounded && Math.abs(height) > allowed + wobble);
  return off.length >= LEAST_VOTES;
}

/**
 * The smooth patches of `to`, and then of `from`, that have the other mesh's corners to one side. Each corner alone may
 * be within the chords' allowance, as when a coarse bore is a little wider. If both meshes have patches that are too
 * coarse to tell, those count as moved.
 */
export function movedPatches(pair: SurfacePair, pose: Placement, slack: number): number[][] {
  const { surface } = pair.to;
  const sides = votesOf(pair, pose, slack);
  const isUnsure = (votes: Vote[]) =>
    median(votes.map(({ allowed }) => allowed)) > slack + UNSURE_MILLIMETRES / surface.radius;
  const areBothUnsure = sides.every((patches) => patches.some(isUnsure));
  return sides.map((patches) =>
    patches
      .filter(
        (votes) => hasShifted(votes) || isOffInPart(votes, wobbleOf(surface)) || (areBothUnsure && isUnsure(votes)),
      )
      .map(([{ patch }]) => patch),
  );
}
