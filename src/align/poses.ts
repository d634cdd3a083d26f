// Guesses at the rotation, or rotation with a mirror, that lays one centred surface on another.
import { argMin, range } from '../base/arrays.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { along, dot, unit } from '../mesh/vector.js';
import { between, frameOf, inverted, scaleAndShift, scaleOf, toFile } from './placements.js';
import { rolledPoses } from './rolls.js';
import type { Surface } from './surface.js';

/** Principal axes are arbitrary, or too unsteady to trust, when two extents differ by less than this share. */
const DISTINCT_EXTENTS = 0.05;
/** Files whose sizes differ by more than this share were not saved in one frame. */
const SAVED_GROWTH = 0.25;
/** None, from y up to z up, and back. */
const UPRIGHT_TURNS = [IDENTITY, ...[1, -1].map((sine) => [1, 0, 0, 0, 0, 0, sine, 0, 0, -sine, 0, 0, 0, 0, 0, 1])];
/** A vertex's mark is its distance from the centre, plus this much of its angle sum. */
const ANGLE_WEIGHT = 0.01;
/** Marks that differ by less than this count as alike. */
const ALIKE = 1e-4;
/** Anchors are at least this far from the centre, and the second from the first's axis, as a share of the farthest. */
const LEAST_REACH = 0.4;
const FIRST_MATCHES = 24;
const SECOND_MATCHES = 4;
const MATCH_SLACK = 0.05;

function perVertex({ vertices }: Surface, measure: (x: number, y: number, z: number) => number): Float32Array {
  return new Float32Array(vertices.length / 3).map((_, vertex) =>
    measure(vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]),
  );
}

/** The sum of the faces' angles at each vertex. It tells apart the vertices of a ball, and survives subdivision. */
function angleSums({ vertices, mesh: { indices } }: Surface): Float32Array {
  const sums = new Float32Array(vertices.length / 3);
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3);
    const own = 3 * indices[corner];
    const a = 3 * indices[face + ((corner + 1) % 3)];
    const b = 3 * indices[face + ((corner + 2) % 3)];
    let [aa, ab, bb] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const toA = vertices[a + axis] - vertices[own + axis];
      const toB = vertices[b + axis] - vertices[own + axis];
      aa += toA * toA;
      ab += toA * toB;
      bb += toB * toB;
    }
    sums[own / 3] += Math.atan2(Math.sqrt(Math.max(0, aa * bb - ab * ab)), ab);
  }
  return sums;
}

/** Among the vertices with enough `reach`, one whose mark the fewest others share; of those, the farthest out. */
function rarest(marks: Float32Array, reach: Float32Array): number {
  const least = LEAST_REACH * reach.reduce((most, value) => Math.max(most, value));
  const alike = new Map<number, number>();
  const binOf = (vertex: number) => Math.round(marks[vertex] / ALIKE);
  for (const vertex of marks.keys()) alike.set(binOf(vertex), (alike.get(binOf(vertex)) ?? 0) + 1);
  const rivals = (bin: number) => (alike.get(bin - 1) ?? 0) + (alike.get(bin) ?? 0) + (alike.get(bin + 1) ?? 0);
  return argMin(
    marks.map((_, vertex) =>
      reach[vertex] < least ? Infinity : rivals(binOf(vertex)) - reach[vertex] / (1 + reach[vertex]),
    ),
  );
}

function closest(misfits: Float32Array, count: number): number[] {
  return range(misfits.length)
    .filter((vertex) => misfits[vertex] < MATCH_SLACK)
    .sort((a, b) => misfits[a] - misfits[b])
    .slice(0, count);
}

/** Two vertices of `from` fix a frame, and each pair in `to` with the same distances may be their image. */
function anchoredPoses(from: Surface, to: Surface): (hand: number) => Placement[] {
  const length = (x: number, y: number, z: number) => Math.sqrt(x * x + y * y + z * z);
  const [fromRadii, toRadii] = [from, to].map((surface) => perVertex(surface, length));
  const [fromAngles, toAngles] = [from, to].map(angleSums);
  const marks = fromRadii.map((radius, vertex) => radius + ANGLE_WEIGHT * fromAngles[vertex]);
  const firstVertex = rarest(marks, fromRadii);
  const first = from.vertex(firstVertex);
  const [ax, ay, az] = unit(first);
  const second = from.vertex(
    rarest(
      marks,
      perVertex(from, (x, y, z) => length(ay * z - az * y, az * x - ax * z, ax * y - ay * x)),
    ),
  );
  const [firstRadius, secondRadius, height] = [Math.hypot(...first), Math.hypot(...second), dot(second, unit(first))];
  const seconds = closest(
    toRadii.map((radius) => Math.abs(radius - secondRadius)),
    toRadii.length,
  ).map((vertex) => to.vertex(vertex));
  const images = closest(
    toRadii.map(
      (radius, vertex) =>
        Math.abs(radius - firstRadius) + ANGLE_WEIGHT * Math.abs(toAngles[vertex] - fromAngles[firstVertex]),
    ),
    FIRST_MATCHES,
  ).flatMap((vertex) => {
    const image = to.vertex(vertex);
    const axis = unit(image);
    const misfits = Float32Array.from(
      seconds,
      (point) => Math.abs(Math.sqrt(dot(point, point)) - secondRadius) + Math.abs(dot(point, axis) - height),
    );
    return closest(misfits, SECOND_MATCHES).map((match) => [image, seconds[match]]);
  });
  return (hand) =>
    images
      .map(([a, b]) => between(frameOf(first, second), frameOf(a, b, hand)))
      .filter((pose) => pose.every(Number.isFinite));
}

/**
 * Leaves both where their files put them, as a revision or a new export usually is. A file may hide its true unit, and
 * formats disagree on which way is up.
 */
export function savedPoses(from: Surface, to: Surface): Placement[] {
  return [...new Set([from.millimetres / to.millimetres, 1])]
    .flatMap((scale) => UPRIGHT_TURNS.map((turn) => compose(turn, scaleAndShift(scale))))
    .map((placement) => compose(inverted(toFile(to)), compose(placement, toFile(from))))
    .filter((pose) => Math.abs(Math.log(scaleOf(pose))) < SAVED_GROWTH);
}

/** Batches of poses of one `hand`, 1 or −1, the cheapest first. `from` should have the fewer vertices. */
export function poseGuesser(from: Surface, to: Surface): (hand: number) => Iterable<Placement[]> {
  const [largest, middle, least] = from.mesh.moments.extents;
  const closest = Math.min(largest - middle, middle - least) / largest;
  let anchored: ReturnType<typeof anchoredPoses> | undefined;
  return function* (hand) {
    if (hand === 1) yield* [savedPoses(from, to), [IDENTITY]];
    const flipped = (axis: number, sign: number) => along([0, 0, 0], to.axes[axis], sign);
    yield [1, -1].flatMap((a) => [1, -1].map((b) => between(from.axes, frameOf(flipped(0, a), flipped(1, b), hand))));
    if (closest < DISTINCT_EXTENTS) {
      anchored ??= anchoredPoses(from, to);
      yield anchored(hand);
    }
    yield rolledPoses(from, to, hand);
  };
}
