// Tells how two meshes are related, by laying one on the other and measuring how far apart they still are.
import { withKernels } from '../kernels/kernels.js';
import { compose } from '../mesh/scene.js';
import { farthestLandmark, greatestGap, loadPair, type SurfacePair } from './pair.js';
import { inverted, scaleOf, toFile } from './placements.js';
import { type Alignment, PoseSearch } from './pose-search.js';
import type { Match, PairOptions, PairResult } from './relation.js';
import type { Surface } from './surface.js';

const SAME_EDGES = 1e-3;
const SAME_AREA = 2e-6;
/** One copy is finer if its chords sag by less than this share of the other's. */
const FINER = 0.9;

/** A hole in a sheet has no walls, so no probe need fall in it. A dropped sliver leaves a crack, which has no area. */
function haveOtherHoles(a: Surface, b: Surface): boolean {
  const [first, second] = [a, b].map(({ mesh: { moments } }) => moments.area / moments.radius ** 2);
  if (Math.abs(first / second - 1) <= SAME_AREA || [a, b].some(({ mesh }) => mesh.defects.degenerateFaces > 0))
    return false;
  const holes = a.sheetCharacteristic();
  return holes !== undefined && holes !== (b.sheetCharacteristic() ?? holes);
}

function finerOf(first: Surface, second: Surface): PairResult['finer'] {
  const [a, b] = [first.coarseness.meanSag, second.coarseness.meanSag];
  if (a < FINER * b) return 'first';
  return b < FINER * a ? 'second' : undefined;
}

function measuredFit(
  pair: SurfacePair,
  options: PairOptions,
): (Alignment & { gap: number; isExact: boolean }) | undefined {
  const { measuredUpTo = Infinity } = options;
  const search = new PoseSearch(pair, options);
  let fit = search.run();
  if (fit?.isRough) {
    const gap = measuredUpTo < Infinity ? farthestLandmark(pair, fit.pose) : 0;
    if (gap > measuredUpTo * pair.to.surface.diagonal) return { ...fit, gap, isExact: false };
    fit = search.polished(fit);
  }
  return fit && { ...fit, isExact: fit.gap !== undefined, gap: fit.gap ?? greatestGap(pair, fit.pose) };
}

/** How `second` stands to `first`. */
export function matchSurfaces(first: Surface, second: Surface, options: PairOptions = {}): PairResult {
  const triangles: PairResult['triangles'] = [first.mesh.indices.length / 3, second.mesh.indices.length / 3];
  // The coarser mesh's vertices are the likelier to be in both.
  const [from, to] = first.vertices.length <= second.vertices.length ? [first, second] : [second, first];
  const fit = withKernels((kernels) => measuredFit(loadPair(kernels, from, to), options));
  if (!fit) return { triangles };
  const pose = from === first ? fit.pose : inverted(fit.pose);
  const gap = from === first ? fit.gap : fit.gap * scaleOf(pose);
  const isSameShape = fit.isSameShape && (Boolean(options.tolerance) || !haveOtherHoles(first, second));
  const hasSameCounts = first.vertices.length === second.vertices.length && triangles[0] === triangles[1];
  const match: Match = {
    relation: !isSameShape ? 'near' : fit.isSameSize && fit.hand > 0 ? 'copy' : 'variant',
    scale: fit.isSameSize ? 1 : (scaleOf(pose) * second.radius) / first.radius,
    mirrored: fit.hand < 0,
    remeshed: !hasSameCounts || Math.abs(first.edgeLength() / second.edgeLength() - 1) > SAME_EDGES,
    transform: [...compose(toFile(second), compose(pose, inverted(toFile(first))))],
    distance: gap * second.radius,
    deviation: gap / second.diagonal,
  };
  return { match, triangles, finer: isSameShape && !fit.isExact ? finerOf(first, second) : undefined };
}
