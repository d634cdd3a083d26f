// Integrates over a mesh, or aligns it with the first of its group.

import { matchSurfaces } from '../../../align/match.js';
import type { MatchOptions, PairResult } from '../../../align/relation.js';
import { Surface } from '../../../align/surface.js';
import { integrateSurface, type SurfaceIntegrals } from '../../../duplicates/integrals.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { cleanMesh } from '../../../mesh/clean.js';
import type { MeshItem } from '../../inputs/items.js';
import { readWhole } from './read.js';

interface Loaded {
  surface: Surface;
  millimetres: number;
}

/** A group's first comes again for each of its candidates. */
let latest: { key: string; loaded: Loaded } | undefined;

async function load(item: MeshItem, options: ReadOptions): Promise<Loaded> {
  const { mesh, millimetres } = await readWhole(item, options);
  return { surface: new Surface(cleanMesh(mesh)), millimetres };
}

export async function integrateItem(item: MeshItem, options: ReadOptions): Promise<SurfaceIntegrals[]> {
  return [integrateSurface(cleanMesh((await readWhole(item, options)).mesh))];
}

export async function matchItem(
  item: MeshItem & { original: MeshItem },
  options: ReadOptions & MatchOptions,
): Promise<(PairResult & { path: string })[]> {
  const first = item.original;
  const key = JSON.stringify([first.place, first.part, options.units]);
  if (!first.place || latest?.key !== key) latest = { key, loaded: await load(first, options) };
  const [original, copy] = [latest.loaded, await load(item, options)];
  const found = matchSurfaces(original.surface, copy.surface);
  const triangles = [original, copy].map(({ surface }) => surface.mesh.indices.length / 3) as [number, number];
  if (!found) return [{ path: item.path, triangles }];
  const measured = (found.scale * copy.millimetres) / original.millimetres;
  const scale = Math.abs(measured - 1) <= 0.003 ? 1 : measured;
  const relation = found.mirrored || scale !== 1 ? 'variant' : 'copy';
  const finer = triangles[0] === triangles[1] ? undefined : triangles[0] > triangles[1] ? 'first' : 'second';
  const match = { relation, ...found, scale, distance: found.distance * copy.millimetres } as const;
  return [{ path: item.path, triangles, finer, match }];
}
