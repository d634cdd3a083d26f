import type { MapGraph } from '../../../server/wire.js';
import { getWhenReady } from '../../api.js';

/** Each mesh's x and y, from 0 to 1. */
export type Places = Map<string, number[]>;

let latest: { revision: unknown; places: Places } | undefined;

/** Kept for as long as the shapes do not change. */
export async function loadPlaces(revision: unknown, signal: AbortSignal): Promise<Places> {
  if (latest && latest.revision === revision) return latest.places;
  const graph = await getWhenReady<MapGraph>('map', signal);
  const worker = new Worker('/layout.js', { type: 'module' });
  const layout = await new Promise<number[][]>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? 'its layout could not be loaded'));
    signal.addEventListener('abort', reject);
    worker.postMessage(graph);
  }).finally(() => worker.terminate());
  latest = { revision, places: new Map(graph.ids.map((id, row) => [id, layout[row]])) };
  return latest.places;
}
