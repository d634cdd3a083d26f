import { pick } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { codesOf, type Fingerprinted, metricOf } from '../search/collection.js';
import { distinctGroupNames } from './cluster-names.js';
import { findClusters } from './clusters.js';

export interface Family {
  name: string;
  /** Rows, the most typical first. */
  members: number[];
}

/** The clusters of meshes that are in memory, as `cluster` would find and name them in a library of those. */
export async function findFamilies(
  meshes: (Fingerprinted & { path: string })[],
  count: number | undefined,
  executor: Executor,
): Promise<Family[]> {
  if (meshes.length === 0) return [];
  const clusters = await findClusters(
    await codesOf(await metricOf(meshes, executor), meshes, executor),
    count,
    executor,
  );
  const names = distinctGroupNames(clusters.map(({ members }) => pick(meshes, members).map(({ path }) => path)));
  return clusters.map(({ members, typical }, place) => ({
    name: names[place],
    members: [typical, ...members.filter((row) => row !== typical)],
  }));
}
