// Proves that two meshes are one shape, by laying one on the other and measuring how far apart they still are.
import { range } from '../base/arrays.js';
import { type Kernels, withKernels } from '../kernels/kernels.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { poseGuesser } from './poses.js';
import { refinePose } from './refine.js';
import type { Match } from './relation.js';
import type { Surface } from './surface.js';

// All three are shares of the diagonal. A hole 2% wide puts its middle 1% from the other surface.
/** Simplifying or tessellating again moves a surface this much at most, and a quarter of it on average. */
const REMESHED_LIMIT = 0.004;
const MEAN_LIMIT = 0.001;
/** With equal numbers of vertices and faces nothing was remeshed, so only rounding may differ. */
const ROUNDING_LIMIT = 0.001;
/** A guess is refined only if these few samples lie this near. */
const SCREENED_POINTS = 48;
const SCREEN_LIMIT = 0.02;
const REFINED_GUESSES = 12;
/** Distances below this, in radii, are float32's rounding. */
const RESOLUTION = 1e-5;
/** Two guesses whose entries differ by less than this lead to one pose. */
const SAME_GUESS = 0.02;
const SAME_EDGES = 1e-3;

function scaleOf(placement: Placement): number {
  return Math.hypot(...placement.slice(0, 3));
}

/** For a rotation or mirror with a scale and a shift. */
function inverted(placement: Placement): Placement {
  const linear = IDENTITY.map((usual, at) =>
    at > 11 || at % 4 === 3 ? usual : placement[4 * (at % 4) + (at >> 2)] / scaleOf(placement) ** 2,
  );
  return compose(linear, [...IDENTITY.slice(0, 12), ...placement.slice(12, 15).map((value) => -value), 1]);
}

function toFile({ mesh: { origin, moments } }: Surface): Placement {
  return [
    ...IDENTITY.slice(0, 12).map((value) => value * moments.radius),
    ...range(3).map((axis) => origin[axis] + moments.centroid[axis]),
    1,
  ];
}

function distinct(poses: Placement[]): Placement[] {
  return poses.filter(
    (pose, index) =>
      !poses.slice(0, index).some((other) => other.every((value, at) => Math.abs(value - pose[at]) < SAME_GUESS)),
  );
}

function findPose(
  kernels: Kernels,
  from: Surface,
  to: Surface,
  limit: number,
): { pose: Placement; gap: number; hand: number } | undefined {
  const [tree, samples] = [kernels.put(to.tree), kernels.put(from.samples)];
  const place = (pose: Placement) => kernels.put(Float32Array.from(pose));
  const farthest = (of: Surface, target: number, pose: Placement, floor: number) => {
    const probes = of.probes();
    return kernels.farthestPoint(target, kernels.put(probes), probes.length / 3, place(pose), floor, limit);
  };
  const fit = (guess: Placement) => {
    const { pose, meanGap } = refinePose(kernels, tree, samples, guess);
    if (!(meanGap <= MEAN_LIMIT * to.diagonal)) return undefined;
    const forwards = farthest(from, tree, pose, RESOLUTION);
    const gap = forwards > limit ? forwards : farthest(to, kernels.put(from.tree), inverted(pose), forwards);
    return gap <= limit ? { pose, gap } : undefined;
  };

  const guess = poseGuesser(from, to);
  const screenLimit = SCREEN_LIMIT * to.diagonal;
  for (const hand of [1, -1]) {
    for (const batch of guess(hand)) {
      const screened = distinct(batch).map((pose) => ({
        pose,
        gap: kernels.farthestPoint(tree, samples, SCREENED_POINTS, place(pose), RESOLUTION, screenLimit),
      }));
      for (const { pose } of screened
        .filter(({ gap }) => gap <= screenLimit)
        .sort((a, b) => a.gap - b.gap)
        .slice(0, REFINED_GUESSES)) {
        const found = withKernels(() => fit(pose));
        if (found) return { ...found, hand };
      }
    }
  }
  return undefined;
}

/** How `copy` stands to `original`, with `scale` in the files' own units; undefined if they are different shapes. */
export function matchSurfaces(original: Surface, copy: Surface): Omit<Match, 'relation'> | undefined {
  const holes = [original.characteristic(), copy.characteristic()];
  if (!holes.includes(undefined) && holes[0] !== holes[1]) return undefined;
  const hasSameCounts =
    original.vertices.length === copy.vertices.length && original.mesh.indices.length === copy.mesh.indices.length;
  // The coarser mesh's vertices are the likelier to be in both.
  const [from, to] = original.vertices.length < copy.vertices.length ? [original, copy] : [copy, original];
  const found = withKernels((kernels) =>
    findPose(kernels, from, to, (hasSameCounts ? ROUNDING_LIMIT : REMESHED_LIMIT) * to.diagonal),
  );
  if (!found) return undefined;
  const transform = compose(
    toFile(copy),
    compose(from === original ? found.pose : inverted(found.pose), inverted(toFile(original))),
  );
  return {
    scale: scaleOf(transform),
    mirrored: found.hand < 0,
    remeshed: !hasSameCounts || Math.abs(original.edgeLength() / copy.edgeLength() - 1) > SAME_EDGES,
    transform: [...transform],
    distance: (found.gap / to.diagonal) * copy.diagonal * copy.mesh.moments.radius,
    deviation: found.gap / to.diagonal,
  };
}
