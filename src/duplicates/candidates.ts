// Proposes, for each mesh, a bounded number of earlier ones that it may be a copy of.
import RBush, { type BBox } from 'rbush';
import nearestPoints from 'rbush-knn';
import { range, sum } from '../base/arrays.js';
import { type StoredDescription, sizeOf } from '../descriptors/descriptors.js';
import { MILLIMETRES } from '../mesh/units.js';
import { shapeSimilarities } from '../search/similarity.js';
import type { CopyCandidate } from './groups.js';
import { RecentCodes } from './recent-codes.js';

/** A copy's shares of variance along its axes differ by this much at most, even if its circles have 12 sides. */
const PROPORTION_SLACK = 0.012;
/** By this much unless it is as coarse as that. */
const FINE_PROPORTIONS = 0.006;
/** And by this much when it is only moved and rounded. */
const SAME_PROPORTIONS = 3e-6;
/** Sampling alone leaves two copies this similar. */
const LEAST_SIMILARITY = 0.55;
/** Only simple round parts lose so much to their chords, and those sample well. */
const LEAST_SIMILARITY_IF_COARSE = 0.66;
/** Thin and many-layered shapes sample worse, and with the very same proportions this is enough. */
const LEAST_SIMILARITY_IN_PROPORTION = 0.3;
/** How many of the meshes nearest in proportions are looked at. */
const NEAREST_PROPORTIONS = 24;

/** A collision mesh fills in hollows, which moves its proportions and its fingerprint this far. */
const LOOSE = { gap: 0.09, similarity: 0.27, sizes: 0.1 };
/** At any size, and whatever the names, a pair must be this alike. */
const CLOSE = { gap: 0.03, similarity: 0.55 };

/** Copies of one size have extents within half this share of each other. */
const SIZE_CELL = 1e-4;

/** The largest and the least share of variance, as a point. */
type Proportions = BBox & { mesh: number };

function proportionsOf({ extents }: Pick<StoredDescription, 'extents'>, mesh: number): Proportions {
  const variances = extents.map((extent) => extent ** 2);
  const [x, , y] = variances.map((variance) => variance / sum(variances));
  return { minX: x, maxX: x, minY: y, maxY: y, mesh };
}

/** How far apart two meshes' shares of variance are. */
export function proportionGap(a: Pick<StoredDescription, 'extents'>, b: typeof a): number {
  const [first, second] = [proportionsOf(a, 0), proportionsOf(b, 0)];
  return Math.max(Math.abs(first.minX - second.minX), Math.abs(first.minY - second.minY));
}

/** How similar two copies are at least, given the gap between their proportions. */
function leastSimilarity(gap: number): number {
  if (gap <= SAME_PROPORTIONS) return LEAST_SIMILARITY_IN_PROPORTION;
  return gap <= FINE_PROPORTIONS ? LEAST_SIMILARITY : LEAST_SIMILARITY_IF_COARSE;
}

type Sized = Pick<StoredDescription, 'extents'>;

/** A file that states no unit may be in any. */
function haveLikeSizes(a: Sized, b: Sized): boolean {
  const ratio = Math.abs(Math.log(sizeOf(a) / sizeOf(b)));
  return [MILLIMETRES.mm, MILLIMETRES.in, MILLIMETRES.m].some(
    (unit) => Math.abs(ratio - Math.log(unit)) <= LOOSE.sizes,
  );
}

/** Whether two meshes, with the similarity of their fingerprints, may be copies or near each other. It reads no file. */
export function isWorthAligning(a: Sized, b: Sized, similarity: number): boolean {
  const gap = proportionGap(a, b);
  const limits = haveLikeSizes(a, b) ? LOOSE : CLOSE;
  return gap <= limits.gap && similarity >= Math.min(limits.similarity, leastSimilarity(gap));
}

export class CandidateFinder {
  private readonly tree = new RBush<Proportions>();
  private readonly points: Proportions[];
  private readonly codes: RecentCodes;
  /** The first mesh with each rounded size. */
  private readonly bySize = new Map<string, number>();

  constructor(private readonly meshes: StoredDescription[]) {
    this.codes = new RecentCodes(meshes);
    this.points = meshes.map(proportionsOf);
  }

  /**
   * The likeliest first. Each mesh is asked about once, in order. Where too many have its proportions, `lookAlikes`
   * is asked for those with the nearest fingerprints.
   */
  candidatesFor(mesh: number, lookAlikes: () => number[]): CopyCandidate[] {
    const { minX: x, minY: y } = this.points[mesh];
    const near = nearestPoints(this.tree, x, y, NEAREST_PROPORTIONS, undefined, Math.SQRT2 * PROPORTION_SLACK);
    this.tree.insert(this.points[mesh]);
    const sameSize = this.ofSameSize(mesh);
    const proposed = new Set([
      ...sameSize,
      ...near.map((point) => point.mesh),
      ...(near.length < NEAREST_PROPORTIONS ? [] : lookAlikes()),
    ]);
    const others = [...proposed]
      .map((other) => ({
        other,
        gap: Math.max(Math.abs(this.points[other].minX - x), Math.abs(this.points[other].minY - y)),
      }))
      .filter(({ other, gap }) => other < mesh && gap <= PROPORTION_SLACK);
    if (others.length === 0) return [];
    const { data } = shapeSimilarities(this.codes.of([mesh]), this.codes.of(others.map(({ other }) => other)));
    return others
      .map(({ other, gap }, place) => ({ other, gap: gap > SAME_PROPORTIONS ? gap : 0, similarity: data[place] }))
      .filter(({ gap, similarity }) => similarity >= leastSimilarity(gap))
      .sort(
        (a, b) =>
          a.gap - b.gap ||
          Number(sameSize.includes(b.other)) - Number(sameSize.includes(a.other)) ||
          b.similarity - a.similarity ||
          a.other - b.other,
      )
      .map(({ other, gap }) => ({ other, hasSameProportions: gap === 0 }));
  }

  /** One part may come in more sizes than are looked at, so the first mesh of each size can be looked up. */
  private ofSameSize(mesh: number): number[] {
    const { extents } = this.meshes[mesh];
    const cells = extents.map((extent) => Math.log(extent + extents[0]) / SIZE_CELL);
    // Rounding may have put a copy over the nearer wall of its cell, along any axis.
    const keys = range(8).map((corner) =>
      cells.map((cell, axis) => Math.floor(cell - 0.5) + ((corner >> axis) & 1)).join(),
    );
    const found = keys.flatMap((key) => this.bySize.get(key) ?? []);
    const own = cells.map(Math.floor).join();
    if (!this.bySize.has(own)) this.bySize.set(own, mesh);
    return found;
  }

  /** A proved copy is proposed no more, so that thousands of them cannot crowd out other shapes. */
  forget(mesh: number): void {
    this.tree.remove(this.points[mesh]);
  }
}
