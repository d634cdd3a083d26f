// Sketches a query, or proves that a mesh holds it or lies within it.
import { type Containment, findContainment } from '../../../align/containment/containment.js';
import { type Sketch, sketchOf } from '../../../descriptors/sketch.js';
import { withKernels } from '../../../kernels/kernels.js';
import { loadOriented } from '../../../mesh/orient.js';
import type { ItemWithUnits } from './read.js';
import { type RecentOptions, recentMesh } from './recent-meshes.js';

/** A query keeps this many times a library's keys, which reaches those of the small pieces that it was cut into. */
const QUERY_DEPTH = 8;

export async function sketchItem(item: ItemWithUnits, options: RecentOptions): Promise<Sketch[]> {
  const { clean } = await recentMesh(item, options);
  return [withKernels((kernels) => sketchOf(kernels, loadOriented(kernels, clean), QUERY_DEPTH))];
}

/** `relation` is that of `original`, the query, to the item. */
export async function containItem(
  item: ItemWithUnits & { original: ItemWithUnits },
  options: RecentOptions & { relation: Containment['relation'] },
): Promise<{ containment?: Containment }[]> {
  const meshes = [await recentMesh(item.original, options), await recentMesh(item, options)];
  const [query, other] = meshes.map(({ clean, millimetres }) => ({ mesh: clean, millimetres }));
  return [{ containment: findContainment(query, other, options.relation) }];
}
