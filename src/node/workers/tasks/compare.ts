// Says how two meshes differ, and draws it.
import { compareSurfaces, type MeshComparison } from '../../../align/comparison.js';
import type { MatchOptions } from '../../../align/relation.js';
import { Surface } from '../../../align/surface.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { cleanMesh } from '../../../mesh/clean.js';
import { upAxis } from '../../../mesh/upright.js';
import type { DifferenceViews } from '../../../report/difference-views.js';
import type { MeshItem } from '../../inputs/items.js';
import { readPair } from './read.js';

export async function compareItem(
  item: MeshItem & { original: MeshItem },
  options: ReadOptions & MatchOptions & { draws: boolean },
): Promise<{ comparison: MeshComparison; views?: DifferenceViews }[]> {
  const read = await readPair(item, options);
  const [first, second] = read.map(({ mesh, millimetres }) => new Surface(cleanMesh(mesh), millimetres));
  const { pieces, ...comparison } = compareSurfaces(first, second, options);
  if (!options.draws) return [{ comparison }];
  const { drawViews } = await import('../../../report/difference-views.js');
  return [
    { comparison, views: drawViews([first, second], upAxis(read[1].mesh, read[1].format), { ...comparison, pieces }) },
  ];
}
