// Where a cloud has what a mesh's edges would give: a turn between neighbours' normals, or a rim with points on one side.
import { sumOfLanes } from '../lanes';
import { array, View } from '../memory';
import { storeApart } from '../mesh/sample';
import { cross, dot3, norm, scaled, unit } from '../mesh/triangle';
import { NEIGHBOURS } from './neighbours';
import { OFFSETS, Y, Z } from './normals';

/** Turns are sought towards this many of the nearest. */
const COMPARED = 6;
/** A smaller turn, as a sine, is noise. */
const LEAST_TURN: f32 = 0.05;
/** On a straight rim the neighbours' mean is 0.42 radii inwards. Chance alone seldom puts it this far off. */
const RIM_OFFSET: f32 = 0.36;
const RIM_GAIN: f32 = 8;

function meanOf(values: View<f32>): f32 {
  const total = f32x4.add(
    f32x4.add(values.vector(0), values.vector(4)),
    f32x4.add(values.vector(8), values.vector(12)),
  );
  return sumOfLanes(total) / f32(NEIGHBOURS);
}

/**
 * For each point, the piece of crease beside it. Gives three arrays: places and directions, of three numbers each, and
 * how sharp each is, where a right angle is about 1.
 */
export function findCreases(
  positions: View<f32>,
  normals: View<f32>,
  count: i32,
  neighbours: View<i32>,
  offsets: View<f32>,
  radii: View<f32>,
): View<f32> {
  const creases = array<f32>(7 * count);
  for (let point = 0; point < count; point++) {
    const normal = normals.vector(3 * point);
    const own = offsets.from(OFFSETS * point);
    let along = f32x4.splat(0);
    let shift = along;
    let sharpness: f32 = 0;
    for (let k = 1; k <= COMPARED; k++) {
      const axis = cross(normal, normals.vector(3 * neighbours[NEIGHBOURS * point + k]));
      const turn = max(f32(0), norm(axis) - LEAST_TURN);
      along = f32x4.add(along, scaled(axis, dot3(axis, along) < 0 ? -turn : turn));
      shift = f32x4.add(shift, scaled(f32x4(own[k], own[Y + k], own[Z + k], 0), turn / 2));
      sharpness += turn;
    }
    shift = scaled(shift, 1 / (sharpness + 1e-20));
    sharpness /= f32(COMPARED / 2);

    const rim = cross(normal, f32x4(meanOf(own), meanOf(own.from(Y)), meanOf(own.from(Z)), 0));
    const openness = RIM_GAIN * (norm(rim) - RIM_OFFSET);
    if (openness > sharpness) {
      along = rim;
      shift = f32x4.splat(0);
      sharpness = min(openness, f32(1));
    }
    storeApart(creases.from(3 * point), 1, f32x4.add(positions.vector(3 * point), scaled(shift, radii[point])));
    storeApart(creases.from(3 * (count + point)), 1, unit(along));
    creases[6 * count + point] = sharpness;
  }
  return creases;
}
