import { join } from 'node:path';
import { isSkipped, type Skipped } from '../base/errors.js';
import { checkNoOtherGrouping } from '../node/outputs/earlier-grouping.js';
import { folderNames, type SortOptions, type SortTarget, sortByLabel } from '../node/outputs/sorting.js';
import type { MeshCluster } from './cluster.js';

export interface SortedCluster extends MeshCluster {
  /** Where its meshes are, or would be. */
  folder: string;
  members: (MeshCluster['members'][number] & SortTarget)[];
  /** The members that could not be placed, such as those whose files have gone. */
  skipped: Skipped[];
}

/**
 * Lays out links to each cluster's meshes, or copies, in a folder of its name. Nothing is moved or replaced.
 *
 * ```ts
 * await sortClusters(await cluster('models.library'), 'sorted/');
 * ```
 */
export async function sortClusters(
  clusters: MeshCluster[],
  folder: string,
  options: SortOptions = {},
): Promise<SortedCluster[]> {
  const names = folderNames(clusters.map(({ name }) => name));
  const sorted = clusters.map(
    (group): SortedCluster => ({
      ...group,
      folder: join(folder, names.get(group.name) as string),
      members: [],
      skipped: [],
    }),
  );
  const meshes = clusters.flatMap(({ name, members }, place) =>
    members.map((member) => ({ path: member.path, label: name, member, into: sorted[place] })),
  );
  checkNoOtherGrouping(
    folder,
    meshes.map(({ path, label }) => ({ path, name: names.get(label) as string })),
  );
  let next = 0;
  for await (const result of sortByLabel(meshes, folder, options)) {
    const { member, into } = meshes[next++];
    if (isSkipped(result)) into.skipped.push(result);
    else into.members.push({ ...member, target: result.target, added: result.added });
  }
  return sorted;
}
