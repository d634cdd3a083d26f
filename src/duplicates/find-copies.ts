import type { Match } from '../align/relation.js';
import { groupBy, spans } from '../base/arrays.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import { IDENTITY } from '../mesh/scene.js';
import { type Membership, type Proposals, placeBatch } from './groups.js';
import type { Fingerprinted, Prover } from './prover.js';
import { CopyCandidates } from './screening.js';

export interface CopyFilter {
  /** Leave out copies of another size, and mirror images. Each then forms a group of its own. */
  sameSize?: boolean;
  sameHand?: boolean;
}

export interface GroupingOptions extends CopyFilter {
  /** Also joins meshes that are `near` and as close as a simplified copy is. Never for deciding what to remove. */
  joinSimplified?: boolean;
  onProgress?(progress: Progress): void;
}

export interface Copy extends Match {
  /** Whether the two files have the same bytes. */
  identical: boolean;
  /** After cleaning. Absent where a group has only identical files, which are not read again. */
  triangles?: number;
}

/** Remeshing changes a size by less than this share. */
const SAME_SIZE = 0.003;
/** Enough to keep the cores busy in each round of proofs. */
const BATCH_MESHES = 2304;
const IDENTICAL: Copy = {
  relation: 'copy',
  identical: true,
  scale: 1,
  mirrored: false,
  remeshed: false,
  transform: [...IDENTITY],
  distance: 0,
  deviation: 0,
};

export function isSameSize({ scale }: Match): boolean {
  return Math.abs(scale - 1) <= SAME_SIZE;
}

/** Parts a group into those of one size and hand, each in the group's order. */
export function bySizeAndHand<Member extends { copy: Copy }>(members: Member[]): Member[][] {
  const sorted = members.toSorted(
    ({ copy: a }, { copy: b }) => Number(a.mirrored) - Number(b.mirrored) || a.scale - b.scale,
  );
  const smallestLike = new Map<Member, Copy>();
  let smallest = sorted[0].copy;
  for (const member of sorted) {
    const { copy } = member;
    if (copy.mirrored !== smallest.mirrored || !isSameSize({ ...copy, scale: copy.scale / smallest.scale }))
      smallest = copy;
    smallestLike.set(member, smallest);
  }
  return groupBy(members, (member) => smallestLike.get(member));
}

/** How the second of each pair stands to the first; undefined for another shape, or one that could not be aligned. */
export async function proveCopies<Mesh extends Fingerprinted>(
  pairs: [Mesh, Mesh][],
  prover: Prover<Mesh>,
  onFailed: (failure: Skipped) => void,
): Promise<(Copy | undefined)[]> {
  const results = await prover.align(pairs.filter(([a, b]) => a.hash !== b.hash));
  let next = 0;
  return pairs.map(([a, b]) => {
    if (a.hash === b.hash) return IDENTICAL;
    const result = results[next++];
    if (isSkipped(result)) onFailed(result);
    return isSkipped(result) || !result.match
      ? undefined
      : { identical: false, ...result.match, triangles: result.triangles[1] };
  });
}

/** Groups of two or more, each member with how it stands to the first. */
export async function findCopies<Mesh extends Fingerprinted>(
  meshes: Mesh[],
  prover: Prover<NoInfer<Mesh>>,
  options: GroupingOptions,
  onFailed: (failure: Skipped) => void,
): Promise<{ mesh: Mesh; copy: Copy }[][]> {
  const twins = groupBy(meshes, ({ hash }) => hash);
  const distinct = twins.map(([first]) => first);
  const isWanted = (copy: Copy) => !(options.sameSize && !isSameSize(copy)) && !(options.sameHand && copy.mirrored);
  const places = new Map<number, Membership<Copy>>();
  const report = () => options.onProgress?.({ stage: 'aligning', done: places.size, total: distinct.length });
  // A mesh is tried against many groups, and fails each time.
  const failed = new Set<string>();
  const onFirstFailure = (failure: Skipped) => {
    if (!failed.has(failure.path)) onFailed(failure);
    failed.add(failure.path);
  };
  const prove = async (pairs: [number, number][]) => {
    report();
    const copies = await proveCopies(
      pairs.map(([a, b]) => [distinct[a], distinct[b]]),
      prover,
      onFirstFailure,
    );
    return copies.map((copy) => (copy && isWanted(copy) ? copy : undefined));
  };

  const candidates = new CopyCandidates(distinct, prover, await prover.lookAlikeIndex(distinct));
  const batches = spans(distinct.length, BATCH_MESHES);
  const proposeNext = () => candidates.propose(batches.shift() ?? [0, 0]);
  const settle = async (batch: Proposals) => placeBatch(await candidates.screen(batch), places, prove);
  for (let batch = await proposeNext(); batch.length > 0; report()) {
    // This thread proposes for the next batch while the workers prove this one.
    const [next] = await Promise.all([proposeNext(), settle(batch)]);
    for (const { mesh } of batch) if (places.get(mesh)?.proof) candidates.forget(mesh);
    batch = next;
  }
  const placed = distinct.map((_, mesh) => ({ mesh, ...(places.get(mesh) as Membership<Copy>) }));
  return groupBy(placed, ({ first }) => first)
    .map((group) =>
      group.flatMap(({ mesh, proof = IDENTICAL }) => twins[mesh].map((twin) => ({ mesh: twin, copy: proof }))),
    )
    .filter(({ length }) => length > 1);
}
