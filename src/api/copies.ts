import { groupBy, spans } from '../base/arrays.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import { IDENTITY } from '../mesh/scene.js';
import type { MeshItem } from '../node/inputs.js';
import { type Batch, type Place, placeBatch } from '../search/groups.js';
import type { Relation } from '../search/match.js';
import { CopyCandidates } from './copy-candidates.js';
import { collect, type Described, processFiles, type RunOptions } from './run.js';

export interface CopyOptions extends RunOptions {
  /** Leave out copies of another size, and mirror images. Each then forms a group of its own. */
  sameSize?: boolean;
  sameHand?: boolean;
}

export interface Copy extends Relation {
  /** Whether the two files have the same bytes. */
  identical: boolean;
}

/** A described mesh, and how to read it again. */
export type Readable = Described & { item: MeshItem };

/** Remeshing changes a size by less than this share. */
const SAME_SIZE = 0.003;
/** Enough to keep the cores busy in each round of proofs. */
const BATCH_MESHES = 2304;
const IDENTICAL: Copy = {
  identical: true,
  scale: 1,
  mirrored: false,
  remeshed: false,
  transform: [...IDENTITY],
  deviation: 0,
};

export function isSameSize({ scale }: Relation): boolean {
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
export async function proveCopies(
  pairs: [Readable, Readable][],
  options: RunOptions,
  onFailed: (failure: Skipped) => void,
): Promise<(Copy | undefined)[]> {
  const unequal = pairs.filter(([a, b]) => a.hash !== b.hash).map(([a, b]) => ({ ...b.item, original: a.item }));
  const results = await collect(
    processFiles<{ relation?: Relation }>(unequal, { kind: 'match' }, { ...options, onProgress: undefined }),
  );
  let next = 0;
  return pairs.map(([a, b]) => {
    if (a.hash === b.hash) return IDENTICAL;
    const [result] = results[next++];
    if (isSkipped(result)) onFailed(result);
    return isSkipped(result) || !result.relation ? undefined : { identical: false, ...result.relation };
  });
}

/** Groups of two or more, each member with how it stands to the first. */
export async function findCopies<Mesh extends Readable>(
  meshes: Mesh[],
  options: CopyOptions,
  onFailed: (failure: Skipped) => void,
): Promise<{ mesh: Mesh; copy: Copy }[][]> {
  const twins = groupBy(meshes, ({ hash }) => hash);
  const distinct = twins.map(([first]) => first);
  const isWanted = (copy: Copy) => !(options.sameSize && !isSameSize(copy)) && !(options.sameHand && copy.mirrored);
  const places = new Map<number, Place<Copy>>();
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
      options,
      onFirstFailure,
    );
    return copies.map((copy) => (copy && isWanted(copy) ? copy : undefined));
  };

  const candidates = new CopyCandidates(distinct, options);
  const batches = spans(distinct.length, BATCH_MESHES);
  const proposeNext = () => candidates.propose(batches.shift() ?? [0, 0]);
  const settle = async (batch: Batch) => placeBatch(await candidates.screen(batch), places, prove);
  for (let batch = await proposeNext(); batch.length > 0; report()) {
    // This thread proposes for the next batch while the workers prove this one.
    const [next] = await Promise.all([proposeNext(), settle(batch)]);
    for (const { mesh } of batch) if (places.get(mesh)?.proof) candidates.forget(mesh);
    batch = next;
  }
  const placed = distinct.map((_, mesh) => ({ mesh, ...(places.get(mesh) as Place<Copy>) }));
  return groupBy(placed, ({ first }) => first)
    .map((group) =>
      group.flatMap(({ mesh, proof = IDENTICAL }) => twins[mesh].map((twin) => ({ mesh: twin, copy: proof }))),
    )
    .filter(({ length }) => length > 1);
}
