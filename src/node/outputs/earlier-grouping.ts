// Sorting removes nothing, so a second grouping in the same folder would leave meshes in two groups.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { MeshkindError } from '../../base/errors.js';
import { groupedBy } from '../../base/multimap.js';
import { fileError } from '../file-error.js';
import { splitPartName } from '../inputs/items.js';

interface GroupedMesh {
  path: string;
  /** The name of its group's folder. */
  name: string;
}

const realPathOf = (path: string) => (existsSync(path) ? realpathSync(path) : null);

/** A mesh with companions has a folder of its own, so links lie at most this deep in a group's. */
const LINK_DEPTH = 2;

function linksIn(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return path;
    return entry.isDirectory() && depth > 1 ? linksIn(path, depth - 1) : [];
  });
}

function strayLink(folder: string, meshes: GroupedMesh[]): string | undefined {
  const byFile = groupedBy(meshes, ({ path }) => realPathOf(splitPartName(path).file));
  const straysIn = (group: string) =>
    linksIn(join(folder, group), LINK_DEPTH).filter((link) =>
      byFile.get(realPathOf(link) ?? '')?.every(({ name }) => name !== group),
    );
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? straysIn(entry.name) : [],
  )[0];
}

export function checkNoOtherGrouping(folder: string, meshes: GroupedMesh[]): void {
  try {
    const stray = existsSync(folder) && strayLink(folder, meshes);
    if (stray)
      throw new MeshkindError(
        'BAD_OPTION',
        `${folder} holds another grouping, and ${stray} now belongs elsewhere; sort into a new folder, or delete that one`,
      );
  } catch (error) {
    throw fileError(error, 'write', `into ${folder}`);
  }
}
