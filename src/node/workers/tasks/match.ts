// Integrates over a mesh, or aligns it with another.

import { integrateSurface, type SurfaceIntegrals } from '../../../align/integrals.js';
import { matchSurfaces } from '../../../align/match.js';
import type { PairOptions, PairResult } from '../../../align/relation.js';
import type { MeshItem } from '../../inputs/items.js';
import { type RecentOptions, recentMesh } from './recent-meshes.js';

export async function integrateItem(item: MeshItem, options: RecentOptions): Promise<SurfaceIntegrals[]> {
  return [integrateSurface((await recentMesh(item, options)).surface)];
}

export async function matchItem(
  item: MeshItem & { original: MeshItem },
  options: RecentOptions & PairOptions,
): Promise<PairResult[]> {
  const [first, second] = [await recentMesh(item.original, options), await recentMesh(item, options)];
  return [matchSurfaces(first.surface, second.surface, options)];
}
