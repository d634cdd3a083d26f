import { MeshkindError, type Skipped, throwSkipped } from '../base/errors.js';
import { distinctFiles, expandInput, expandInputs, type MeshInput } from '../node/inputs.js';
import { RECIPE } from '../node/library/entries.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';
import { type Copy, type CopyOptions, findCopies, proveCopies } from './copies.js';
import { describeItems, type RunOptions } from './run.js';
import { sizeOf } from './search.js';

export interface DuplicateGroup {
  /** Each against the first. */
  members: (Copy & { path: string })[];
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
  const { meshes, skipped } = await describeItems(distinctFiles(await expandInputs(inputs)), RECIPE, options);
  const groups = await findCopies(meshes, options, (failure) => skipped.push(failure));
  for (const entry of skipped) options.onSkipped?.(entry);
  return {
    groups: groups.map((members) => ({ members: members.map(({ mesh, copy }) => ({ path: mesh.path, ...copy })) })),
    meshes: meshes.length,
    skipped,
  };
}

/** The fields of a `Copy` are there when `copy` is true. */
export interface Comparison extends Partial<Copy> {
  a: string;
  b: string;
  /** From 0 to 1, as `search` gives it. */
  similarity: number;
  /** The size of b over that of a. */
  relativeSize: number;
  copy: boolean;
}

/**
 * How alike two meshes are and, if b is a copy of a, how it stands to it.
 *
 * ```ts
 * const { similarity, copy, mirrored } = await compare('left.stl', 'right.stl');
 * ```
 */
export async function compare(a: MeshInput, b: MeshInput, options: RunOptions = {}): Promise<Comparison> {
  const { meshes, skipped } = await describeItems(
    [...(await expandInput(a, 0)), ...(await expandInput(b, 1))],
    RECIPE,
    options,
  );
  if (skipped.length > 0) throwSkipped(skipped[0]);
  if (meshes.length !== 2)
    throw new MeshkindError(
      'BAD_OPTION',
      `the inputs hold ${meshes.length} meshes; name two, such as plate.stl#1 for a part`,
    );
  const [first, second] = meshes;
  const [copy] = await proveCopies([[first, second]], options, throwSkipped);
  const [left, right] = meshes.map(({ values }) => searchCodes([values as Int8Array]));
  return {
    a: first.path,
    b: second.path,
    similarity: shapeSimilarities(left, right).data[0],
    relativeSize: sizeOf(second) / sizeOf(first),
    copy: copy !== undefined,
    ...copy,
  };
}
