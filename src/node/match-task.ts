// Outlines a mesh, or aligns it with the first of its group, in a child process.

import { cleanMesh } from '../mesh/clean.js';
import { matchSurfaces, type Relation } from '../search/match.js';
import { type Outline, outlineOf } from '../search/outline.js';
import { Surface } from '../search/surface.js';
import type { MeshItem } from './inputs.js';
import { type ReadOptions, readWhole, type TaskItem } from './mesh-task.js';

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

export async function outlineItem(item: TaskItem, options: ReadOptions): Promise<Outline[]> {
  return [outlineOf(cleanMesh((await readWhole(item, options)).mesh))];
}

export async function matchItem(
  item: TaskItem,
  options: ReadOptions,
): Promise<{ path: string; relation?: Relation }[]> {
  const first = item.original as MeshItem;
  const key = JSON.stringify([first.place, first.part, options.units]);
  if (!first.place || latest?.key !== key) latest = { key, loaded: await load(first, options) };
  const [original, copy] = [latest.loaded, await load(item, options)];
  const relation = matchSurfaces(original.surface, copy.surface);
  return [
    {
      path: item.path,
      relation: relation && { ...relation, scale: (relation.scale * copy.millimetres) / original.millimetres },
    },
  ];
}
