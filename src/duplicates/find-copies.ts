// Sorts described meshes into groups of one shape.
import type { Match } from '../align/relation.js';
import { groupBy, spans } from '../base/arrays.js';
import type { Skipped } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import { type CandidateBatch, type Membership, placeBatch } from './groups.js';
import { nearCandidates } from './near-candidates.js';
import { type Copy, IDENTICAL, Proofs } from './proofs.js';
import type { Fingerprinted, Prover } from './prover.js';
import { CandidateScreen } from './screening.js';

export type { Copy };

export interface CopyFilter {
  /** Leave out copies of another size, and mirror images. Each then forms a group of its own. */
  sameSize?: boolean;
  sameHand?: boolean;
}

export interface GroupingOptions extends CopyFilter {
  /** Also joins meshes that are `near` and as close as a simplified copy is. Never for deciding what to remove. */
  joinSimplified?: boolean;
  /** Measures every near pair, which is otherwise only counted. */
  near?: boolean;
  onProgress?(progress: Progress): void;
}

export interface GroupMember<Mesh> {
  mesh: Mesh;
  copy: Copy;
}

/** Variants whose sizes differ by less than this share may be copies of each other. */
const SAME_SIZE = 0.003;
/** As shares of the diagonal: simplifying moves a surface this much at most, and coarse rounding this much. */
const SIMPLIFIED = 0.004;
const ROUNDED = 0.001;
/** In a rough pose, a simplified copy may seem this far off. */
const ROUGHLY_SIMPLIFIED = 0.005;
/** Enough to keep the cores busy in each round of proofs. */
const BATCH_MESHES = 2304;

type SizeAndHand = Pick<Copy, 'scale' | 'mirrored'> & Partial<Pick<Copy, 'relation'>>;

/** Parts a group into those of one size and hand, each in the group's order. A `near` member stands alone. */
export function bySizeAndHand<Item extends { copy: SizeAndHand }>(members: Item[]): Item[][] {
  const sorted = members
    .filter(({ copy }) => copy.relation !== 'near')
    .sort(({ copy: a }, { copy: b }) => Number(a.mirrored) - Number(b.mirrored) || a.scale - b.scale);
  const smallestLike = new Map<Item, SizeAndHand>();
  let smallest = sorted[0]?.copy;
  for (const member of sorted) {
    const { copy } = member;
    if (copy.mirrored !== smallest.mirrored || copy.scale / smallest.scale > 1 + SAME_SIZE) smallest = copy;
    smallestLike.set(member, smallest);
  }
  return groupBy(members, (member) => smallestLike.get(member) ?? member);
}

/** The grouping of some meshes. Of those with the same bytes, only the first is ever aligned. */
export class Grouping<Mesh extends Fingerprinted> {
  readonly proofs: Proofs<Mesh>;
  readonly places = new Map<number, Membership<Match>>();
  private readonly twins: Mesh[][];

  constructor(
    meshes: Mesh[],
    private readonly prover: Prover<Mesh>,
    private readonly options: GroupingOptions,
    onFailed: (failure: Skipped) => void,
  ) {
    this.twins = groupBy(meshes, ({ hash }) => hash);
    this.proofs = new Proofs(
      this.twins.map(([first]) => first),
      prover,
      options.near ? Infinity : options.joinSimplified ? ROUGHLY_SIMPLIFIED : 0,
      onFailed,
    );
  }

  /** Tries each mesh against the groups that are most like it. */
  async placeAll(): Promise<void> {
    const {
      places,
      prover,
      proofs: { meshes },
    } = this;
    const candidates = new CandidateScreen(meshes, prover, await prover.lookAlikeIndex(meshes));
    const batches = spans(meshes.length, BATCH_MESHES);
    const proposeNext = () => candidates.propose(batches.shift() ?? [0, 0]);
    const settle = async (batch: CandidateBatch) =>
      placeBatch(await candidates.screen(batch), places, (pairs) => this.proveMembers(pairs));
    for (let batch = await proposeNext(); batch.length > 0; this.report()) {
      // This thread proposes for the next batch while the workers prove this one.
      const [next] = await Promise.all([proposeNext(), settle(batch)]);
      for (const { mesh } of batch) if (places.get(mesh)?.proof) candidates.forget(mesh);
      batch = next;
    }
  }

  /** Aligns groups that are less alike. Most of these are near or different, and two that are one shape are joined. */
  async tryLooserPairs(): Promise<void> {
    const { places, proofs } = this;
    const groups = new Map(this.rowsByGroup().map((rows) => [rows[0], rows]));
    const pairs = await nearCandidates(proofs.meshes, [...groups.keys()], (a, b) => proofs.wasTried(a, b));
    for (const [index, proof] of (await this.proveMembers(pairs)).entries()) {
      const [first, second] = pairs[index];
      const [kept, joining] = [groups.get(first), groups.get(second)];
      if (!proof || !kept || !joining) continue;
      const others = await this.proveMembers(joining.slice(1).map((row) => [first, row]));
      if (others.includes(undefined)) continue;
      for (const [place, row] of joining.entries()) places.set(row, { first, proof: [proof, ...others][place] });
      groups.set(first, [...kept, ...joining]).delete(second);
    }
  }

  /** Groups of two or more, each member with how it stands to the first. */
  groups(): (GroupMember<Mesh> & { row: number })[][] {
    const membersAt = (row: number) => {
      const proof = this.places.get(row)?.proof;
      const copy = {
        ...(proof ? { ...proof, identical: false } : IDENTICAL),
        triangles: this.proofs.triangles.get(row),
      };
      return this.twins[row].map((mesh) => ({ mesh, copy, row }));
    };
    return this.rowsByGroup()
      .map((rows) => rows.flatMap(membersAt))
      .filter(({ length }) => length > 1);
  }

  private rowsByGroup(): number[][] {
    return groupBy([...this.twins.keys()], (row) => this.places.get(row)?.first);
  }

  private report(): void {
    this.options.onProgress?.({ stage: 'aligning', done: this.places.size, total: this.twins.length });
  }

  private async proveMembers(pairs: [number, number][]): Promise<(Match | undefined)[]> {
    const { sameSize, sameHand, joinSimplified } = this.options;
    const belongs = ({ relation, scale, mirrored, remeshed, deviation }: Match) =>
      (relation !== 'near' || (joinSimplified && deviation <= (remeshed ? SIMPLIFIED : ROUNDED))) &&
      !(sameSize && scale !== 1) &&
      !(sameHand && mirrored);
    this.report();
    return (await this.proofs.prove(pairs)).map((match) => (match && belongs(match) ? match : undefined));
  }
}

/** Groups of two or more, each member with how it stands to the first. */
export async function findCopies<Mesh extends Fingerprinted>(
  meshes: Mesh[],
  prover: Prover<NoInfer<Mesh>>,
  options: GroupingOptions,
  onFailed: (failure: Skipped) => void,
): Promise<GroupMember<Mesh>[][]> {
  const grouping = new Grouping(meshes, prover, options, onFailed);
  await grouping.placeAll();
  return grouping.groups();
}
