// Reads the unlabelled meshes that a model learns from, and learns the space that they share with the labelled ones.
import { pick, range } from '../../base/arrays.js';
import { MeshkindError, type Skipped } from '../../base/errors.js';
import type { Executor } from '../../base/executor.js';
import { seededRandom, shuffled } from '../../base/random.js';
import { FINGERPRINT_RECIPE, readValues, type StoredDescription } from '../../descriptors/descriptors.js';
import { type CollectionSpace, learnSpace } from '../../learn/collection-space.js';
import { MOST_NEIGHBOURHOODS } from '../../learn/neighbourhoods.js';
import type { FitOptions } from '../../methods/fit.js';
import type { Placed } from '../../methods/method.js';
import { DEFAULT_METHOD } from '../../methods/methods.js';
import { distinctFiles, expandInputs } from '../inputs/expand.js';
import type { MeshInput } from '../inputs/items.js';
import { libraryMeshes } from '../store/library/contents.js';
import { describeItems } from './describe-items.js';
import type { RunOptions } from './options.js';
import { splitLibraries } from './training-set.js';

export function checkLearnsUnlabelled({ method = DEFAULT_METHOD, scans }: FitOptions): void {
  if (scans)
    throw new MeshkindError('BAD_OPTION', 'a scan has no place among whole meshes; give scans or unlabelled, not both');
  if (method !== 'fingerprint')
    throw new MeshkindError('BAD_OPTION', `unlabelled is an option of fingerprint, not of ${method}`);
}

/** No more are read than a space can hold. */
export async function describeUnlabelled(
  inputs: MeshInput | MeshInput[],
  options: RunOptions,
): Promise<{ meshes: StoredDescription[]; skipped: Skipped[] }> {
  const { libraries, others } = await splitLibraries([inputs].flat() as MeshInput[]);
  const stored = (await Promise.all(libraries.map((library) => libraryMeshes(library)))).flat();
  const items = distinctFiles(await expandInputs(others));
  const total = stored.length + items.length;
  if (total > MOST_NEIGHBOURHOODS)
    options.onWarning?.(`A random ${MOST_NEIGHBOURHOODS} of the ${total} unlabelled meshes stand for them all.`);
  const rows = shuffled(range(total), seededRandom(0))
    .slice(0, MOST_NEIGHBOURHOODS)
    .sort((a, b) => a - b);
  const chosen = pick(
    items,
    rows.filter((row) => row < items.length),
  );
  const { meshes: read, skipped } = await describeItems(chosen, FINGERPRINT_RECIPE, options);
  for (const entry of skipped) options.onSkipped?.(entry);
  const meshes = [...read, ...rows.flatMap((row) => stored[row - items.length] ?? [])];
  if (meshes.length === 0)
    throw new MeshkindError('BAD_DATASET', 'none of the unlabelled meshes can be read; check their paths');
  return { meshes, skipped };
}

/** Learns the space of some fingerprints, and gives its `placement` to each that it took as a node. */
export async function placeTogether(meshes: Placed[], executor: Executor): Promise<CollectionSpace> {
  const { space, placements } = await learnSpace(
    meshes.length,
    (row) => readValues(meshes[row]) as Int8Array,
    executor,
  );
  for (const [row, placement] of placements) meshes[row].placement = placement;
  return space;
}
