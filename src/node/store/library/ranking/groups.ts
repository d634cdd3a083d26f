// Reading a whole library for `cluster`, with only a page of its fingerprints in memory at a time.
import { groupBy } from '../../../../base/arrays.js';
import type { Executor } from '../../../../base/executor.js';
import { EMBEDDING_LENGTH, embed, embeddedCodes, type Metric } from '../../../../learn/metric.js';
import { type MeshName, meshName } from '../../../../mesh/names.js';
import type { Connection } from '../../transaction.js';
import { holdsParts, listEntries } from '../entries.js';
import { meshPages, searchCodesOf, similaritiesTo } from './meshes.js';

/** The code of each distinct content, in memory that tasks share. */
export async function embeddedContents(database: Connection, metric: Metric, executor: Executor) {
  const hashes = new Set<string>();
  const pages: Int8Array[] = [];
  for (const page of meshPages(database)) {
    const fresh = groupBy(page, ({ hash }) => hash).flatMap(([mesh]) => (hashes.has(mesh.hash) ? [] : mesh));
    for (const { hash } of fresh) hashes.add(hash);
    const fingerprints = fresh.map(({ fingerprint }) => fingerprint);
    pages.push((await embed(metric, fingerprints, executor)).data);
  }
  const data = new Int8Array(executor.allocate(hashes.size * EMBEDDING_LENGTH));
  data.set(Buffer.concat(pages.map((page) => new Uint8Array(page.buffer))));
  return { hashes: [...hashes], codes: embeddedCodes(data) };
}

/** Each group's meshes: the typical one, and then the others by their similarity to it. */
export function groupedMeshes(database: Connection, groups: { hashes: string[]; typical: string }[]) {
  const groupOf = new Map(groups.flatMap(({ hashes }, group) => hashes.map((hash) => [hash, group])));
  const named: MeshName[] = holdsParts(database) ? listEntries(database) : [];
  const names = new Map(named.map(({ path, name }) => [path, name]));
  const select = database.prepare(
    'SELECT fingerprint FROM meshes WHERE hash = ? AND NOT missing ORDER BY path LIMIT 1',
  );
  const typicals = groups.map(({ typical }) =>
    (select.all([typical]) as { fingerprint: ArrayBuffer }[]).map(({ fingerprint }) => new Int8Array(fingerprint)),
  );
  const members = groups.map((): (MeshName & { similarity: number; label: string | null })[] => []);
  for (const page of meshPages(database)) {
    // An `index` that runs meanwhile may add contents, which are in no group.
    const placed = page.filter(({ hash }) => groupOf.has(hash));
    for (const meshes of groupBy(placed, ({ hash }) => groupOf.get(hash))) {
      const group = groupOf.get(meshes[0].hash) as number;
      const similarities = similaritiesTo({ fingerprints: typicals[group] }, searchCodesOf(meshes));
      for (const [row, { path, label }] of meshes.entries())
        members[group].push({
          ...meshName({ path, name: names.get(path) }),
          similarity: similarities[row] ?? 0,
          label,
        });
    }
  }
  return members.filter(({ length }) => length > 0).map((own) => own.sort((a, b) => b.similarity - a.similarity));
}
