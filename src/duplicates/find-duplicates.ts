// All that `duplicates` tells: the groups, how their members stand to each other, and the near pairs between groups.
import type { Match } from '../align/relation.js';
import { groupBy, pick } from '../base/arrays.js';
import type { Skipped } from '../base/errors.js';
import { bySizeAndHand, Grouping, type GroupingOptions, type GroupMember } from './find-copies.js';
import type { Proofs } from './proofs.js';
import type { Fingerprinted, Prover } from './prover.js';

export interface LinkedMember<Mesh> extends GroupMember<Mesh> {
  /** The earliest member with the same bytes, unless that is this one. */
  identicalTo?: Mesh;
  /** The earliest member that this one was proved a `copy` of. A copy of a variant names that variant. */
  copyOf?: Mesh;
}

type Placed<Mesh> = GroupMember<Mesh> & { row: number };

/** Two variants that both fit the first to this share of the diagonal, at one size, need no proof against each other. */
const EXACT = 1e-5;

function areExactlyAlike({ copy: a }: GroupMember<unknown>, { copy: b }: GroupMember<unknown>): boolean {
  return Math.max(a.deviation, b.deviation, Math.abs(a.scale / b.scale - 1)) <= EXACT;
}

/** For the row of each variant that is a copy of an earlier variant, that one's. */
async function copiesOfVariants<Mesh extends Fingerprinted>(groups: Placed<Mesh>[][], proofs: Proofs<Mesh>) {
  const pairs = groups
    .map((members) =>
      members.filter(({ mesh, copy, row }) => copy.relation === 'variant' && mesh === proofs.meshes[row]),
    )
    .flatMap(bySizeAndHand)
    .flatMap(([first, ...others]) => others.map((other) => [first, other]));
  const doubted = pairs.filter(([a, b]) => !areExactlyAlike(a, b));
  const matches = await proofs.prove(doubted.map(([a, b]) => [a.row, b.row]));
  const refuted = new Set(doubted.filter((_, index) => matches[index]?.relation !== 'copy'));
  return new Map(pairs.filter((pair) => !refuted.has(pair)).map(([a, b]) => [b.row, a.row]));
}

export async function findDuplicates<Mesh extends Fingerprinted>(
  meshes: Mesh[],
  prover: Prover<NoInfer<Mesh>>,
  options: GroupingOptions,
  onFailed: (failure: Skipped) => void,
): Promise<{ groups: LinkedMember<Mesh>[][]; near: { meshes: Mesh[]; match: Match }[] }> {
  const grouping = new Grouping(meshes, prover, options, onFailed);
  const { proofs, places } = grouping;
  await grouping.placeAll();
  await grouping.tryLooserPairs();
  const groups = grouping.groups();
  const originals = await copiesOfVariants(groups, proofs);
  const linked = groups.map((members) =>
    members.map(({ mesh, copy, row }) => {
      const original = copy.relation === 'copy' ? members[0].row : (originals.get(row) ?? row);
      const [identicalTo, copyOf] = pick(proofs.meshes, [row, original]).map((other) =>
        other === mesh ? undefined : other,
      );
      return { mesh, copy, identicalTo, copyOf };
    }),
  );

  // Every copy of a revision is near every copy of the original, and one pair stands for them all.
  const groupsOf = ({ pair }: { pair: number[] }) =>
    pair.map((row) => places.get(row)?.first as number).sort((a, b) => a - b);
  const between = proofs.near
    .filter((near) => new Set(groupsOf(near)).size > 1)
    .sort((a, b) => a.pair[0] - b.pair[0] || a.pair[1] - b.pair[1]);
  const near = groupBy(between, (each) => groupsOf(each).join()).map(([{ pair, match }]) => ({
    meshes: pick(proofs.meshes, pair),
    match,
  }));
  return { groups: linked, near };
}
