// Sketches a query, or proves that a mesh holds it or lies within it.
import { type Containment, findContainment, type MeshWithUnit } from '../../../align/containment/containment.js';
import { type Sketch, sketchOf } from '../../../descriptors/sketch.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { withKernels } from '../../../kernels/kernels.js';
import { cleanMesh } from '../../../mesh/clean.js';
import { loadOriented } from '../../../mesh/orient.js';
import type { MeshItem } from '../../inputs/items.js';
import { readWhole } from './read.js';

/** A query keeps this many times a library's keys, which reaches those of the small pieces that it was cut into. */
const QUERY_DEPTH = 8;

/** A query comes again for each of its candidates. */
let latest: { key: string; query: MeshWithUnit } | undefined;

async function load(item: MeshItem, options: ReadOptions): Promise<MeshWithUnit> {
  const { mesh, millimetres } = await readWhole(item, options);
  return { mesh: cleanMesh(mesh), millimetres };
}

async function loadQuery(item: MeshItem, options: ReadOptions): Promise<MeshWithUnit> {
  const key = JSON.stringify([item.place, item.part, options.units]);
  if (!item.place || latest?.key !== key) latest = { key, query: await load(item, options) };
  return latest.query;
}

export async function sketchItem(item: MeshItem, options: ReadOptions): Promise<Sketch[]> {
  const { mesh } = await loadQuery(item, options);
  return [withKernels((kernels) => sketchOf(kernels, loadOriented(kernels, mesh), QUERY_DEPTH))];
}

/** The item is read in the `units` that it was indexed with, and `original`, the query, in those of the options. */
export async function containItem(
  item: MeshItem & Pick<ReadOptions, 'units'> & { original: MeshItem },
  options: ReadOptions & { relation: Containment['relation'] },
): Promise<{ containment?: Containment }[]> {
  const query = await loadQuery(item.original, options);
  return [{ containment: findContainment(query, await load(item, item), options.relation) }];
}
