// Proposes where one mesh lies in another. Two hinges with one key fix a pose, and the other hinges vote on it.
import type { Vector } from '../../mesh/mesh.js';
import type { Placement } from '../../mesh/scene.js';
import { dot } from '../../mesh/vector.js';
import { distance, placed, poseOfTriangles, refitted } from './pose-fit.js';
import type { Subject } from './subject.js';

export interface Hinge {
  /** The ends of its edge, and then the far corner of each triangle. */
  corners: Vector[];
  middle: Vector;
  /** How far along `SWEEP` its middle is. */
  place: number;
  length: number;
  component: number;
}

export interface Vote {
  key: number;
  inner: Hinge;
  outer: Hinge;
}

export interface PoseProposal {
  /** Takes the inner mesh to the outer. */
  pose: Placement;
  scale: number;
  mirrored: boolean;
  votes: Vote[];
}

/** One hinge of the inner mesh, and all of the outer's that have its key, in order of `place`. */
interface Pairing {
  key: number;
  inner: Hinge;
  /** How many of the inner mesh's hinges have the key. */
  rivals: number;
  outers: Hinge[];
}

/** A unit vector askew to the rows of any plate. */
const SWEEP: Vector = [0.36, 0.48, 0.8];
const LEAST_VOTES = 5;
/** Hinges with one key differ in their proportions by less than this. */
const SAME_SHAPE = 0.02;
/** A pose from one small hinge is off by up to this share of the distance from it. */
const SEED_ERROR = 0.02;
/** How near a hinge must fall after each refit, in the inner mesh's radii. */
const REACHES = [0.01, 0.002];
/** These bound the work on gratings and gears, whose hinges all match each other. */
const MAX_HINGES = 100_000;
const MAX_FRUITLESS = 1500;
const MAX_PROPOSALS = 20_000;
/** Once a pose has this share of all votes, the mesh lies whole, and so many keys are enough to propose its other places. */
const WHOLE_SHARE = 0.7;
const KEYS_FOR_WHOLE = 32;
/** A hinge's corners may correspond in these four ways. */
const ORDERS = [
  [0, 1, 2, 3],
  [1, 0, 3, 2],
  [1, 0, 2, 3],
  [0, 1, 3, 2],
];

/** The half-edges that have each of the keys, which are in rising order. */
function edgesByKey(subject: Subject, wanted: Uint32Array): Map<number, number[]> {
  const { keys } = subject.arrays();
  const edges = new Map(Array.from(wanted, (key): [number, number[]] => [key, []]));
  const last = wanted[wanted.length - 1];
  for (let edge = 0; edge < keys.length; edge++) if (keys[edge] <= last) edges.get(keys[edge])?.push(edge);
  return edges;
}

function hingeReader(subject: Subject): (edge: number) => Hinge {
  const { positions, indices, partners } = subject.arrays();
  const cornerAfter = (edge: number, steps: number): Vector => {
    const at = 3 * indices[edge - (edge % 3) + ((edge + steps) % 3)];
    return [positions[at], positions[at + 1], positions[at + 2]];
  };
  return (edge) => {
    const [a, b] = [cornerAfter(edge, 0), cornerAfter(edge, 1)];
    const middle: Vector = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];
    return {
      corners: [a, b, cornerAfter(edge, 2), cornerAfter(partners[edge], 2)],
      middle,
      place: dot(middle, SWEEP),
      length: distance(a, b),
      component: subject.components.ofVertex[indices[edge]],
    };
  };
}

/** The keys that are rarest in the inner mesh come first, since they propose the fewest wrong poses. */
function pairingsOf(inner: Subject, outer: Subject): Pairing[] {
  const [innerEdges, outerEdges] = [inner, outer].map((subject) => edgesByKey(subject, inner.sampledKeys));
  const [innerHinge, outerHinge] = [inner, outer].map(hingeReader);
  const shared = [...outerEdges].filter(([, edges]) => edges.length > 0).sort(([, a], [, b]) => a.length - b.length);
  const pairings: Pairing[] = [];
  let hinges = 0;
  for (const [key, edges] of shared) {
    hinges += edges.length;
    if (hinges > MAX_HINGES) break;
    const own = innerEdges.get(key) as number[];
    const outers = edges.map(outerHinge).sort((a, b) => a.place - b.place);
    // The key picks among like hinges, so that the picks spread over a symmetric shape.
    pairings.push({ key, inner: innerHinge(own[key % own.length]), rivals: own.length, outers });
  }
  return pairings.sort((a, b) => a.rivals - b.rivals || a.key - b.key);
}

/** The poses that lay one hinge on another. A flat or symmetric hinge has several. */
function* seedPoses({ corners: from, length }: Hinge, outer: Hinge): Generator<Omit<PoseProposal, 'votes'>> {
  const scale = outer.length / length;
  for (const order of ORDERS) {
    const to = order.map((corner) => outer.corners[corner]);
    const limit = SAME_SHAPE * Math.max(outer.length, distance(to[2], to[3]));
    const isKept = (a: number, b: number) =>
      Math.abs(scale * distance(from[a], from[b]) - distance(to[a], to[b])) <= limit;
    if (!(isKept(0, 2) && isKept(1, 2) && isKept(0, 3) && isKept(2, 3))) continue;
    for (const hand of [1, -1]) {
      const pose = poseOfTriangles(from, to, scale, hand);
      if (distance(placed(pose, from[3]), to[3]) <= limit) yield { pose, scale, mirrored: hand < 0 };
    }
  }
}

function firstPast(hinges: Hinge[], place: number): number {
  let [low, high] = [0, hinges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hinges[middle].place < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For each inner hinge, the nearest like one within its reach of where the pose puts it. */
function votesFor(pairings: Pairing[], pose: Placement, scale: number, reachOf: (inner: Hinge) => number): Vote[] {
  const votes: Vote[] = [];
  for (const { key, inner, outers } of pairings) {
    const point = placed(pose, inner.middle);
    const place = dot(point, SWEEP);
    let reach = scale * reachOf(inner);
    let nearest: Hinge | undefined;
    for (let at = firstPast(outers, place - reach); at < outers.length && outers[at].place <= place + reach; at++) {
      const gap = distance(point, outers[at].middle);
      if (gap > reach || Math.abs(outers[at].length / (scale * inner.length) - 1) > SAME_SHAPE) continue;
      reach = gap;
      nearest = outers[at];
    }
    if (nearest) votes.push({ key, inner, outer: nearest });
  }
  return votes;
}

/** The pose that the votes agree on, if enough do. */
function confirmed(
  pairings: Pairing[],
  seed: Hinge,
  guess: Omit<PoseProposal, 'votes'>,
  radius: number,
): PoseProposal | undefined {
  let { pose } = guess;
  const fitTo = (votes: Vote[]) =>
    refitted(
      pose,
      votes.map(({ inner }) => inner.middle),
      votes.map(({ outer }) => outer.middle),
    );
  let votes = votesFor(
    pairings,
    pose,
    guess.scale,
    ({ middle }) => SEED_ERROR * (seed.length + distance(middle, seed.middle)),
  );
  for (const reach of REACHES) {
    if (votes.length < LEAST_VOTES) return undefined;
    pose = fitTo(votes);
    votes = votesFor(pairings, pose, guess.scale, () => reach * radius);
  }
  if (votes.length < LEAST_VOTES) return undefined;
  pose = fitTo(votes);
  // A hinge that matched its neighbour on a fine curve would pull the pose aside.
  const gaps = votes.map(({ inner, outer }) => distance(placed(pose, inner.middle), outer.middle));
  const median = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const closest = votes.filter((_, index) => gaps[index] <= median);
  if (closest.length >= 2 * LEAST_VOTES) pose = fitTo(closest);
  return { pose, scale: Math.hypot(pose[0], pose[1], pose[2]), mirrored: guess.mirrored, votes };
}

/** The best supported first. A symmetric shape has several for one place. */
export function proposePoses(inner: Subject, outer: Subject): PoseProposal[] {
  const pairings = pairingsOf(inner, outer);
  if (pairings.length < LEAST_VOTES) return [];
  const proposals: PoseProposal[] = [];
  const voted = new Set<Hinge>();
  let [fruitless, mostVotes] = [0, 0];
  for (const [tried, pairing] of pairings.entries()) {
    if (tried >= KEYS_FOR_WHOLE && mostVotes >= WHOLE_SHARE * pairings.length) break;
    for (const hinge of pairing.outers) {
      if (fruitless > MAX_FRUITLESS || proposals.length > MAX_PROPOSALS) break;
      if (voted.has(hinge)) continue;
      for (const guess of seedPoses(pairing.inner, hinge)) {
        const proposal = confirmed(pairings, pairing.inner, guess, inner.radius);
        if (proposal) proposals.push(proposal);
        else fruitless++;
        mostVotes = Math.max(mostVotes, proposal?.votes.length ?? 0);
        for (const vote of proposal?.votes ?? []) voted.add(vote.outer);
      }
    }
  }
  return proposals.sort((a, b) => b.votes.length - a.votes.length);
}
