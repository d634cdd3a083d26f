import type { MatchOptions } from '../align/relation.js';
import type { Skipped } from '../base/errors.js';
import { FINGERPRINT_RECIPE } from '../descriptors/descriptors.js';
import { type Copy, type CopyFilter, findCopies } from '../duplicates/find-copies.js';
import { distinctFiles, expandInputs } from '../node/inputs/expand.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeItems } from '../node/run/describe-items.js';
import type { RunOptions } from '../node/run/options.js';
import { proverFor } from '../node/run/prover.js';

export interface CopyOptions extends CopyFilter, MatchOptions, RunOptions {}

export interface DuplicateGroup {
  /** Each against the first. */
  members: (Copy & { path: string; bytes: number })[];
}

/**
 * Finds meshes that are one shape, however each was moved, scaled, mirrored, remeshed or saved. It changes no file.
 *
 * ```ts
 * const { groups } = await duplicates('downloads/', { sameSize: true });
 * ```
 */
export async function duplicates(
  inputs: MeshInput | MeshInput[],
  options: CopyOptions = {},
): Promise<{ groups: DuplicateGroup[]; meshes: number; skipped: Skipped[] }> {
  const { meshes, skipped } = await describeItems(
    distinctFiles(await expandInputs(inputs)),
    FINGERPRINT_RECIPE,
    options,
  );
  const groups = await findCopies(meshes, proverFor(options), options, (failure) => skipped.push(failure));
  for (const entry of skipped) options.onSkipped?.(entry);
  return {
    groups: groups.map((members) => ({
      members: members.map(({ mesh, copy }) => ({ path: mesh.path, ...copy, bytes: mesh.item.size })),
    })),
    meshes: meshes.length,
    skipped,
  };
}
