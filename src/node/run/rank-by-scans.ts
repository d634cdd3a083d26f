// Half of a shape is little like the whole, so a one-sided scan is compared with simulated scans of a library's meshes.
import { isSkipped } from '../../base/errors.js';
import { type Description, FINGERPRINT_RECIPE, readValues } from '../../descriptors/descriptors.js';
import { searchCodes, shapeSimilarities } from '../../search/similarity.js';
import { itemOf } from '../store/library/contents.js';
import type { RankedMesh } from '../store/library/ranker.js';
import { describeItems } from './describe-items.js';
import type { RunOptions } from './options.js';

/** The first ranking only shortlists. Each mesh on the list is read and scanned, once if there is a cache. */
export const SCANNED_CANDIDATES = 400;
const VIEWS = 12;

/**
 * Orders each query's candidates by their most similar view, which becomes the score. A cloud, or a mesh whose file is
 * gone, has only its own fingerprint, and a list of nothing else stays as it is.
 */
export async function rankByScans(queries: Description[], lists: RankedMesh[][], options: RunOptions) {
  const items = [];
  for (const [key, mesh] of new Map(lists.flat().map((mesh) => [mesh.key, mesh]))) {
    const item = await itemOf(mesh);
    if (!isSkipped(item)) items.push({ ...item, key });
  }
  const recipe = { ...FINGERPRINT_RECIPE, scans: VIEWS };
  const { meshes } = await describeItems(items, recipe, { ...options, parts: false, scene: false });
  const scansOf = new Map(meshes.flatMap(({ item, scans }) => (scans?.length ? [[item.key, scans] as const] : [])));
  return lists.map((list, place) => {
    if (!list.some(({ key }) => scansOf.has(key))) return list;
    const query = searchCodes([queries[place].values as Int8Array]);
    const scored = list.map((mesh) => {
      const views = scansOf.get(mesh.key)?.map((scan) => readValues(scan) as Int8Array);
      const similarities = views ? shapeSimilarities(query, searchCodes(views)).data.subarray(0, views.length) : [];
      return { ...mesh, score: Math.max(mesh.similarity, ...similarities) };
    });
    return scored.sort((a, b) => b.score - a.score);
  });
}
