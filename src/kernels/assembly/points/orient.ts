// Gives normals their signs. A side that can be seen from more directions is the outside; and neighbours on one smooth
// patch agree (Hoppe et al. 1992), unless what is seen of them says firmly that they are two sides of a thin wall.
import { dot, splatAt, sumOfLanes } from '../lanes';
import { array, mark, release, View, zeros } from '../memory';
import { storeApart } from '../mesh/sample';
import { cross, dot3, scaled, unit } from '../mesh/triangle';
import { NEIGHBOURS } from './neighbours';
import { heightsOver, OFFSETS, Y, Z } from './normals';

/** Each axis is looked along from both ends. */
const AXES = 12;
const GOLDEN_ANGLE: f32 = 2.399963;
/** The pictures span this far from the origin. */
const HALF_WIDTH: f32 = 3;
const MOST_PIXELS = 128;
/** A point this many pixels behind another is half hidden. */
const HALF_HIDDEN: f32 = 0.5;
/** What lies just behind a point counts this much beside what is in view, and its place beside the origin this much. */
const WALL_WEIGHT: f32 = 1.5;
const OUTWARD_WEIGHT: f32 = 0.05;
/** A patch is firm in its sign if its votes pass so much for each point, and so much besides. */
const FIRM_SHARE: f32 = 0.1;
const FIRM_VOTES: f32 = 0.5;
/** Neighbours are not joined if the turn between their normals and their rise over each other add up to this. */
const ROUGHEST: f32 = 0.7;

function visibility(gap: f32): f32 {
  return 1 / (1 + gap * gap);
}

/**
 * For each point, from −1 to 1, how much more of its normal's side than of the other is in plain view. The points lie
 * about the origin with a radius of 1, and a `pixel` holds a few of them. Those without weight hide nothing.
 */
export function visibilityVotes(
  positions: View<f32>,
  normals: View<f32>,
  weights: View<f32>,
  count: i32,
  pixel: f32,
): View<f32> {
  const votes = zeros<f32>(count);
  const start = mark();
  const side = max(1, min(MOST_PIXELS, i32((HALF_WIDTH * 2) / pixel)));
  const scale = f32(side) / (HALF_WIDTH * 2);
  const ranges = array<f32>(2 * side * side);
  const pixels = array<i32>(count);
  const depths = array<f32>(count);
  for (let axis = 0; axis < AXES; axis++) {
    const height = (f32(axis) + 0.5) / f32(AXES);
    const ring = sqrt<f32>(1 - height * height);
    const turn = GOLDEN_ANGLE * f32(axis);
    const forward = f32x4(ring * Mathf.cos(turn), ring * Mathf.sin(turn), height, 0);
    const right = unit(cross(forward, f32x4(0, 0, 1, 0)));
    const up = cross(forward, right);
    const byX = scaled(v128.shuffle<i32>(v128.shuffle<i32>(right, up, 0, 4, 0, 0), forward, 0, 1, 4, 4), scale);
    const byY = scaled(v128.shuffle<i32>(v128.shuffle<i32>(right, up, 1, 5, 0, 0), forward, 0, 1, 5, 5), scale);
    const byZ = scaled(v128.shuffle<i32>(v128.shuffle<i32>(right, up, 2, 6, 0, 0), forward, 0, 1, 6, 6), scale);
    for (let at = 0; at < 2 * side * side; at += 4) ranges.setVector(at, f32x4.splat(-1e6));
    for (let point = 0; point < count; point++) {
      const own = positions.from(3 * point);
      const seen = f32x4.add(
        dot(byX, byY, byZ, splatAt(own, 0), splatAt(own, 1), splatAt(own, 2)),
        f32x4.splat(f32(side) / 2),
      );
      const cell = i32x4.trunc_sat_f32x4_s(f32x4.pmin(f32x4.pmax(seen, f32x4.splat(0)), f32x4.splat(f32(side - 1))));
      const at = 2 * (i32x4.extract_lane(cell, 0) * side + i32x4.extract_lane(cell, 1));
      pixels[point] = at;
      depths[point] = f32x4.extract_lane(seen, 2);
      if (weights[point] === 0) continue;
      const both = f32x4.mul(v128.shuffle<i32>(seen, seen, 2, 2, 2, 2), f32x4(1, -1, 0, 0));
      const range = changetype<usize>(ranges.from(at));
      v128.store64_lane(range, f32x4.pmax(v128.load64_zero(range), both), 0);
    }
    for (let point = 0; point < count; point++) {
      const ahead = ranges[pixels[point]] - depths[point];
      const behind = ranges[pixels[point] + 1] + depths[point];
      votes[point] +=
        (dot3(normals.vector(3 * point), forward) *
          (visibility(ahead / HALF_HIDDEN) - visibility(behind / HALF_HIDDEN)) *
          2) /
        f32(AXES);
    }
  }
  release(start);
  return votes;
}

/** Each point's link is its parent's number times two, plus one if its sign is against its parent's. Gives the root's. */
function rootOf(links: View<i32>, point: i32): i32 {
  let link = links[point];
  for (let next = links[link >> 1]; next >> 1 !== link >> 1; next = links[link >> 1]) link = next ^ (link & 1);
  links[point] = link;
  return link;
}

/** Patches are joined across this many of each point's nearest, in so many rounds from the smoothest joins down. */
const JOINED = 7;
const ROUNDS = 8;

/** Neighbours whose mirrored normals agree this well are joined last, however sharp the fold between them. */
const FOLD_AGREEMENT: f32 = 0.8;

function directionTo(offsets: View<f32>, k: i32): v128 {
  return unit(f32x4(offsets[k], offsets[Y + k], offsets[Z + k], 0));
}

/** The cosine of one normal with the other's mirror image, which is 1 across a fold too (Xie et al. 2003). */
function agreement(normal: v128, other: v128, direction: v128): f32 {
  return dot3(normal, other) - 2 * dot3(normal, direction) * dot3(other, direction);
}

/** The joins in order of smoothness, after their number: a point in the high half, and its neighbour's place below. */
function smoothJoins(offsets: View<f32>, neighbours: View<i32>, normals: View<f32>, count: i32): View<i32> {
  const joins = array<i32>(1 + JOINED * count);
  const rounds = array<u8>(JOINED * count);
  const starts = zeros<i32>(ROUNDS + 2);
  for (let point = 0, join = 0; point < count; point++) {
    const normal = normals.vector(3 * point);
    const own = offsets.from(OFFSETS * point);
    for (let k = 1; k <= JOINED; k++) {
      const other = normals.vector(3 * neighbours[NEIGHBOURS * point + k]);
      const direction = directionTo(own, k);
      const rise = abs(dot3(direction, normal)) + abs(dot3(direction, other));
      const roughness = sqrt(max(f32(0), 1 - abs(dot3(normal, other)))) + rise;
      const isFold = abs(agreement(normal, other, direction)) > FOLD_AGREEMENT;
      const round = min(isFold ? ROUNDS - 1 : ROUNDS, i32((roughness * f32(ROUNDS)) / ROUGHEST));
      rounds[join++] = u8(round);
      starts[round + 1] += 1;
    }
  }
  for (let round = 0; round < ROUNDS; round++) starts[round + 1] += starts[round];
  joins[0] = starts[ROUNDS];
  for (let point = 0, join = 0; point < count; point++)
    for (let k = 1; k <= JOINED; k++) {
      const round = i32(rounds[join++]);
      joins[1 + starts[round]] = NEIGHBOURS * point + k;
      starts[round] += 1;
    }
  return joins;
}

/** From −1 to 1: whether the neighbours that are off a point's plane lie behind it, as they do across a thin wall. */
function wallVote(offsets: View<f32>, normal: v128, tolerance: f32): f32 {
  let total = f32x4.splat(0);
  for (let k = 0; k < NEIGHBOURS; k += 4) {
    const heights = heightsOver(offsets, k, normal);
    total = f32x4.sub(total, f32x4.div(heights, f32x4.add(f32x4.abs(heights), f32x4.splat(tolerance))));
  }
  return sumOfLanes(total) / f32(NEIGHBOURS);
}

/**
 * Turns the normals outwards. A patch that both sides see alike, as in a scan, faces away from the origin.
 * Gives the mean vote for the patches' signs, which is high only where the surface has an inside.
 */
export function orientNormals(
  positions: View<f32>,
  normals: View<f32>,
  count: i32,
  neighbours: View<i32>,
  offsets: View<f32>,
  votes: View<f32>,
  tolerance: f32,
): f32 {
  const links = array<i32>(count);
  const sizes = array<f32>(count);
  for (let point = 0; point < count; point++) {
    links[point] = 2 * point;
    sizes[point] = 1;
    votes[point] += WALL_WEIGHT * wallVote(offsets.from(OFFSETS * point), normals.vector(3 * point), tolerance);
  }
  const joins = smoothJoins(offsets, neighbours, normals, count);
  for (let join = 1; join <= joins[0]; join++) {
    const point = joins[join] / NEIGHBOURS;
    const other = neighbours[joins[join]];
    const first = rootOf(links, point);
    const second = rootOf(links, other);
    if (first >> 1 === second >> 1) continue;
    const direction = directionTo(offsets.from(OFFSETS * point), joins[join] % NEIGHBOURS);
    const isOpposed = agreement(normals.vector(3 * point), normals.vector(3 * other), direction) < 0;
    const against = ((first ^ second) & 1) ^ i32(isOpposed);
    const large = (sizes[first >> 1] >= sizes[second >> 1] ? first : second) >> 1;
    const small = (first >> 1) + (second >> 1) - large;
    const vote = against ? -votes[small] : votes[small];
    const isFirm =
      abs(vote) > FIRM_SHARE * sizes[small] + FIRM_VOTES && abs(votes[large]) > FIRM_SHARE * sizes[large] + FIRM_VOTES;
    if (isFirm && vote * votes[large] < 0) continue;
    links[small] = 2 * large + against;
    sizes[large] += sizes[small];
    votes[large] += vote;
  }
  let firmness: f32 = 0;
  for (let point = 0; point < count; point++) if (links[point] >> 1 === point) firmness += abs(votes[point]);
  for (let point = 0; point < count; point++) {
    const root = rootOf(links, point);
    const outwards = OUTWARD_WEIGHT * dot3(normals.vector(3 * point), positions.vector(3 * point));
    votes[root >> 1] += root & 1 ? -outwards : outwards;
  }
  for (let point = 0; point < count; point++) {
    const isTurned = (links[point] & 1) !== i32(votes[links[point] >> 1] < 0);
    if (isTurned) storeApart(normals.from(3 * point), 1, f32x4.neg(normals.vector(3 * point)));
  }
  return firmness / f32(count);
}
