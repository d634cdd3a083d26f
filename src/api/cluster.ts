import { checkInteger, MeshkindError } from '../base/errors.js';
import { withLibrary } from '../node/library/database.js';
import { type Stored, storedPages } from '../node/library/entries.js';
import { findClusters } from '../search/clusters.js';
import { allSimilarities, searchCodes } from '../search/similarity.js';
import { hostFor, type RunOptions } from './run.js';

export interface ClusterOptions extends RunOptions {
  /** How many groups to make. Default: the number that parts the meshes best. */
  clusters?: number;
}

export interface MeshCluster {
  /** From 1, the largest first. */
  cluster: number;
  /** The path of the most typical mesh. */
  typical: string;
  /** That one first, and then the others by their similarity to it. */
  members: { path: string; similarity: number; label: string | null }[];
}

/** Two matrices of all pairs then take 3.2 GB. */
const MAX_MESHES = 20_000;

/**
 * Proposes groups for a library's meshes, from their shapes alone.
 *
 * ```ts
 * for (const { typical, members } of await cluster('models.library')) console.log(typical, members.length);
 * ```
 */
export async function cluster(library: string, options: ClusterOptions = {}): Promise<MeshCluster[]> {
  checkInteger('clusters', options.clusters, 1);
  const entries: Stored[] = [];
  await withLibrary(library, false, (database) => {
    for (const page of storedPages(database, library)) {
      if (entries.push(...page) > MAX_MESHES)
        throw new MeshkindError('TOO_LARGE', `clustering takes at most ${MAX_MESHES} meshes; index a part of them`);
    }
  });
  if (entries.length === 0) return [];
  const host = hostFor(options);
  const similarities = await allSimilarities(
    searchCodes(
      entries.map(({ fingerprint }) => fingerprint),
      host.allocate,
    ),
    host,
  );
  return findClusters(similarities, options.clusters).map(({ members, similarities: toTypical }, index) => ({
    cluster: index + 1,
    typical: entries[members[0]].path,
    members: members.map((row, place) => ({
      path: entries[row].path,
      similarity: toTypical[place],
      label: entries[row].label,
    })),
  }));
}
