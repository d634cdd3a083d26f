// Finds and proves copies among described meshes, for `duplicates`, `compare` and `audit`.
import { isSkipped, type Skipped } from '../base/errors.js';
import { IDENTITY } from '../mesh/scene.js';
import type { MeshItem } from '../node/inputs.js';
import { copyCandidates } from '../search/candidates.js';
import { groupByFirst } from '../search/groups.js';
import type { Relation } from '../search/match.js';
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
  const byHash = new Map<string, Mesh[]>();
  for (const mesh of meshes) if (!byHash.get(mesh.hash)?.push(mesh)) byHash.set(mesh.hash, [mesh]);
  const twins = [...byHash.values()];
  const isWanted = (copy: Copy) => !(options.sameSize && !isSameSize(copy)) && !(options.sameHand && copy.mirrored);
  const settled = new Set<number>();
  const groups = await groupByFirst(copyCandidates(twins.map(([first]) => first)), async (pairs) => {
    options.onProgress?.({ stage: 'aligning', done: settled.size, total: twins.length });
    const copies = (
      await proveCopies(
        pairs.map(([a, b]) => [twins[a][0], twins[b][0]]),
        options,
        onFailed,
      )
    ).map((copy) => (copy && isWanted(copy) ? copy : undefined));
    for (const [index, [first, other]] of pairs.entries()) settled.add(copies[index] ? other : first).add(first);
    return copies;
  });
  options.onProgress?.({ stage: 'aligning', done: twins.length, total: twins.length });
  return groups
    .map(({ first, others }) =>
      [{ mesh: first, proof: IDENTICAL }, ...others].flatMap(({ mesh, proof }) =>
        twins[mesh].map((twin) => ({ mesh: twin, copy: proof })),
      ),
    )
    .filter(({ length }) => length > 1);
}
