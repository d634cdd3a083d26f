import { pick } from '../base/arrays.js';
import { checkInteger, MeshkindError } from '../base/errors.js';
import { distinctGroupNames } from '../explore/cluster-names.js';
import { findClusters, MOST_CLUSTERS } from '../explore/clusters.js';
import { hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { withLibrary } from '../node/store/library/database.js';
import { countEntries } from '../node/store/library/entries.js';
import { LibraryRanker } from '../node/store/library/ranker.js';
import { embeddedContents, groupedMeshes } from '../node/store/library/ranking/groups.js';

export interface ClusterOptions extends RunOptions {
  /** How many groups to make. Default: the number that parts the meshes best. */
  clusters?: number;
}

export interface MeshCluster {
  /** From 1, the largest first. */
  cluster: number;
  /** The words that set its paths apart, or `cluster` and its number. No two clusters have the same. */
  name: string;
  /** The path of the most typical mesh. */
  typical: string;
  /** That one first, and then the others by their similarity to it. */
  members: { path: string; name?: string; similarity: number; label: string | null }[];
}

/**
 * Proposes groups for a library's meshes, from their shapes alone, and names them from their paths.
 *
 * ```ts
 * for (const { name, members } of await cluster('models.library')) console.log(name, members.length);
 * ```
 */
export async function cluster(library: string, options: ClusterOptions = {}): Promise<MeshCluster[]> {
  checkInteger('clusters', options.clusters, 1);
  const host = hostFor(options);
  const groups = await withLibrary(library, false, async (database) => {
    const { meshes } = countEntries(database);
    if (meshes === 0) return [];
    if (Math.min(meshes, options.clusters ?? 0) > MOST_CLUSTERS)
      throw new MeshkindError('TOO_LARGE', `at most ${MOST_CLUSTERS} clusters can be made; ask for fewer`);
    const { hashes, codes } = await embeddedContents(
      database,
      await new LibraryRanker(database, library).metric(host),
      host,
    );
    const found = await findClusters(codes, options.clusters, host);
    if (found.length < (options.clusters ?? 0))
      options.onWarning?.(`Identical shapes stay together, so there are ${found.length} clusters at most.`);
    return groupedMeshes(
      database,
      found.map(({ members, typical }) => ({ hashes: pick(hashes, members), typical: hashes[typical] })),
    );
  });
  groups.sort((a, b) => b.length - a.length);
  const names = distinctGroupNames(
    groups.map((members) => members.map(({ path, name }) => (name ? `${path} ${name}` : path))),
  );
  return groups.map((members, place) => ({
    cluster: place + 1,
    name: names[place],
    typical: members[0].path,
    members,
  }));
}
