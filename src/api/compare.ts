import { MeshkindError, throwSkipped } from '../base/errors.js';
import { FINGERPRINT_RECIPE, readValues, sizeOf } from '../descriptors/descriptors.js';
import { type Copy, proveCopies } from '../duplicates/find-copies.js';
import { expandInput } from '../node/inputs/expand.js';
import type { MeshInput } from '../node/inputs/items.js';
import { describeItems } from '../node/run/describe-items.js';
import type { RunOptions } from '../node/run/options.js';
import { proverFor } from '../node/run/prover.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';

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
    FINGERPRINT_RECIPE,
    options,
  );
  if (skipped.length > 0) throwSkipped(skipped[0]);
  if (meshes.length !== 2)
    throw new MeshkindError(
      'BAD_OPTION',
      `the inputs hold ${meshes.length} meshes; name two, such as plate.stl#1 for a part`,
    );
  const [first, second] = meshes;
  const [copy] = await proveCopies([[first, second]], proverFor(options), throwSkipped);
  const [left, right] = meshes.map((mesh) => searchCodes([readValues(mesh) as Int8Array]));
  return {
    a: first.path,
    b: second.path,
    similarity: shapeSimilarities(left, right).data[0],
    relativeSize: sizeOf(second) / sizeOf(first),
    copy: copy !== undefined,
    ...copy,
  };
}
