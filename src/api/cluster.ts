import { argMax, range } from '../base/arrays.js';
import { checkInteger, MeshkindError } from '../base/errors.js';
import { seededRandom, shuffled } from '../base/random.js';
import { findClusters } from '../explore/clusters.js';
import { rowOf, sharedMatrix } from '../learn/matrix.js';
import { hostFor } from '../node/run/host.js';
import type { RunOptions } from '../node/run/options.js';
import { withLibrary } from '../node/store/library/database.js';
import { countEntries, type Stored, storedPages } from '../node/store/library/entries.js';
import { allSimilarities, fillAllSimilarities, searchCodes } from '../search/similarity.js';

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

/** A larger library is clustered by a sample of this many, and each other mesh joins its nearest in the sample. */
const SAMPLE = 5000;
/** The sample has at least two meshes a cluster. Two matrices of all its pairs then take 3.2 GB. */
const MOST_SAMPLE = 20_000;

/**
 * Proposes groups for a library's meshes, from their shapes alone.
 *
 * ```ts
 * for (const { typical, members } of await cluster('models.library')) console.log(typical, members.length);
 * ```
 */
export async function cluster(library: string, options: ClusterOptions = {}): Promise<MeshCluster[]> {
  checkInteger('clusters', options.clusters, 1);
  const host = hostFor(options);
  const codesOf = (page: { fingerprint: Int8Array }[]) =>
    searchCodes(
      page.map(({ fingerprint }) => fingerprint),
      host.allocate,
    );
  return withLibrary(library, false, async (database) => {
    const { meshes } = countEntries(database);
    if (meshes === 0) return [];
    if (Math.min(meshes, options.clusters ?? 0) > MOST_SAMPLE)
      throw new MeshkindError('TOO_LARGE', `at most ${MOST_SAMPLE} clusters can be made; ask for fewer`);
    const size = Math.min(MOST_SAMPLE, Math.max(SAMPLE, 2 * (options.clusters ?? 0)));
    const sampled = new Set(shuffled(range(meshes), seededRandom(0)).slice(0, size));
    const sample: (Stored & { fingerprint: Int8Array })[] = [];
    let row = 0;
    for (const page of storedPages(database)) sample.push(...page.filter(() => sampled.has(row++)));

    const codes = codesOf(sample);
    const found = findClusters(await allSimilarities(codes, host), options.clusters);
    const memberOf = ({ path, label }: Stored, similarity: number) => ({ path, similarity, label });
    const groups = found.map(({ members, similarities }) =>
      members.map((at, place) => memberOf(sample[at], similarities[place])),
    );
    const groupOf = new Map(found.flatMap(({ members }, group) => members.map((at) => [at, group])));
    // By path, since an `index` that runs meanwhile shifts the rows.
    const placed = new Set(sample.map(({ path }) => path));
    for (const page of meshes > size ? storedPages(database) : []) {
      const others = page.filter(({ path }) => !placed.has(path));
      const similarities = sharedMatrix(others.length, codes.rows, host);
      await fillAllSimilarities(similarities, codesOf(others), codes, host);
      for (const [place, entry] of others.entries()) {
        const toSample = rowOf(similarities, place);
        const group = groupOf.get(argMax(toSample)) as number;
        groups[group].push(memberOf(entry, toSample[found[group].members[0]]));
      }
    }
    return groups
      .sort((a, b) => b.length - a.length)
      .map(([typical, ...others], index) => ({
        cluster: index + 1,
        typical: typical.path,
        members: [typical, ...others.sort((a, b) => b.similarity - a.similarity)],
      }));
  });
}
