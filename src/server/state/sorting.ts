import { basename, dirname, join } from 'node:path';
import { groupBy } from '../../base/arrays.js';
import { isSkipped, MeshkindError } from '../../base/errors.js';
import { folderNames } from '../../node/outputs/sorting.js';
import { inBackground } from '../background/run.js';
import type { SortReport, SortRequest } from '../search-wire.js';
import { folderOf, type Site } from './site.js';

/**
 * Lays meshes out beside the served folder, where they are not read as further meshes. A request cannot name the place,
 * so whoever holds the token can write nowhere else.
 */
export async function sortBeside(site: Site, { meshes: asked, copy, dryRun }: SortRequest): Promise<SortReport> {
  const { collection } = folderOf(site);
  const { root } = collection;
  if (dirname(root) === root)
    throw new MeshkindError('BAD_DATASET', 'nothing lies beside a whole drive; serve a folder');
  const into = join(dirname(root), `${basename(root)}-sorted`);
  const meshes = asked.map(({ id, folder }) => ({ path: collection.get(id).item.path, label: folder }));
  const results = await inBackground('sort', { meshes, folder: into, copy, dryRun }, site.options);
  const names = folderNames([...new Set(meshes.map(({ label }) => label))]);
  const placed = results.flatMap((result) => (isSkipped(result) ? [] : result));
  return {
    into,
    folders: groupBy(placed, ({ label }) => label)
      .map((members) => ({
        name: names.get(members[0].label) as string,
        meshes: members.length,
        added: members.filter(({ added }) => added).length,
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
    skipped: results.filter(isSkipped).map(({ path, error }) => ({ path: collection.nameOf(path), error })),
  };
}
