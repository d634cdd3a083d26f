import type { Match, MatchOptions } from '../align/relation.js';
import type { Skipped } from '../base/errors.js';
import type { Copy, CopyFilter } from '../duplicates/find-copies.js';
import { findDuplicates } from '../duplicates/find-duplicates.js';
import { type MeshName, meshName } from '../mesh/names.js';
import type { MeshInput } from '../node/inputs/items.js';
import { fingerprintInputs } from '../node/run/fingerprint-inputs.js';
import type { RunOptions } from '../node/run/options.js';
import { proverFor } from '../node/run/prover.js';

export interface CopyOptions extends CopyFilter, MatchOptions, RunOptions {
  /** List the near pairs, and measure each. They are counted in any case. */
  near?: boolean;
}

/** A copy or a variant of the first of its group. */
export interface DuplicateMember extends Copy, MeshName {
  /** The size of its file, unpacked if it is in an archive. */
  bytes: number;
  /** The path of the earliest member with the same bytes, unless that is this one. */
  identicalTo?: string;
  /** The path of the earliest member that it is a `copy` of: the first, or for a copy of a variant that variant. */
  copyOf?: string;
}

export interface DuplicateGroup {
  members: DuplicateMember[];
}

/** Two meshes that align, but differ. The other fields say how the second stands to the first. */
export interface NearPair extends Pick<Match, 'distance' | 'deviation' | 'scale' | 'mirrored' | 'transform'> {
  near: [string, string];
  /** If either is a part with a name. */
  names?: [string | null, string | null];
}

export interface Duplicates {
  groups: DuplicateGroup[];
  /** Empty without the option `near`. */
  near: NearPair[];
  nearPairs: number;
  meshes: number;
  /** Files that could not be read, and meshes that could not be compared with one that they are like. */
  skipped: Skipped[];
}

/**
 * Finds meshes that are one shape, however each was moved, scaled, mirrored, tessellated or saved, and pairs that are
 * nearly so. An input may be a library. It changes no file.
 *
 * ```ts
 * const { groups, near } = await duplicates('downloads/', { near: true });
 * ```
 */
export async function duplicates(inputs: MeshInput | MeshInput[], options: CopyOptions = {}): Promise<Duplicates> {
  const prover = proverFor(options);
  const { meshes, skipped } = await fingerprintInputs(inputs, options);
  const { groups, near } = await findDuplicates(meshes, prover, options, (failure) => skipped.push(failure));
  for (const entry of skipped) options.onSkipped?.(entry);
  return {
    groups: groups.map((members) => ({
      members: members.map(({ mesh, copy, identicalTo, copyOf }) => ({
        ...meshName(mesh),
        ...copy,
        bytes: mesh.item.size,
        ...(identicalTo && { identicalTo: identicalTo.path }),
        ...(copyOf && { copyOf: copyOf.path }),
      })),
    })),
    near: (options.near ? near : []).map(
      ({ meshes: [a, b], match: { distance, deviation, scale, mirrored, transform } }) => ({
        near: [a.path, b.path],
        ...((a.name || b.name) && { names: [a.name ?? null, b.name ?? null] }),
        ...{ distance, deviation, scale, mirrored, transform },
      }),
    ),
    nearPairs: near.length,
    meshes: meshes.length,
    skipped,
  };
}
