// Takes the noise out of a dense cloud, by moving each point onto the plane of its neighbours.
import { quantile } from '../base/quantile.js';
import { NEIGHBOURS } from './weights.js';

interface FittedPoints {
  positions: Float32Array;
  normals: Float32Array;
  neighbours: Int32Array;
  /** How far each point's neighbours stray from their plane, as a share of their radius. */
  strays: Float32Array;
}

/** A sparser cloud would shrivel. */
const LEAST_POINTS = 2500;
/** A bend leaves some places flat, and noise none. There is a pass for each level that the flattest stray past. */
const FLATTEST = 0.03;
const LEVELS = [0.058, 0.065, 0.09, 0.115];
/** A wire has no flat place either, but on it near points would move alike: with a correlation above this. */
const ALIKE = 0.42;
const COMPARED_NEIGHBOUR = 3;

function movesOf({ positions, normals, neighbours }: FittedPoints): Float32Array {
  const moves = new Float32Array(positions.length);
  for (let point = 0, own = 0; own < moves.length; point++, own += 3) {
    let height = 0;
    for (let at = NEIGHBOURS * point; at < NEIGHBOURS * (point + 1); at++)
      for (let axis = 0; axis < 3; axis++)
        height += (positions[3 * neighbours[at] + axis] - positions[own + axis]) * normals[own + axis];
    for (let at = own; at < own + 3; at++) moves[at] = (normals[at] * height) / NEIGHBOURS;
  }
  return moves;
}

export function smoothingPasses(points: FittedPoints): number {
  const { strays, neighbours } = points;
  const noise = strays.length < LEAST_POINTS ? 0 : quantile(strays, FLATTEST);
  const passes = LEVELS.filter((level) => noise > level).length;
  if (passes === 0) return 0;
  const moves = movesOf(points);
  let [shared, squares] = [0, 0];
  for (let at = 0; at < moves.length; at++) {
    shared += moves[at] * moves[3 * neighbours[NEIGHBOURS * Math.floor(at / 3) + COMPARED_NEIGHBOUR] + (at % 3)];
    squares += moves[at] * moves[at];
  }
  return shared > ALIKE * squares ? 0 : passes;
}

export function smoothed(points: FittedPoints): Float32Array {
  return movesOf(points).map((move, at) => points.positions[at] + move);
}
