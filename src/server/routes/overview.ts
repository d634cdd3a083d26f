// The collection as a whole: its map, and its most typical meshes.
import { Hono } from 'hono';
import { inBackground } from '../background/run.js';
import { Analysis } from '../state/analysis.js';
import type { ServedMesh } from '../state/served-meshes.js';
import type { Site } from '../state/site.js';
import type { MapGraph } from '../wire.js';

const fingerprintsOf = (members: ServedMesh[]) => members.map(({ values }) => values);

export function overviewRoutes(site: Site) {
  const map = new Analysis<MapGraph>(site, async (members) => {
    const { order, ...graph } = await inBackground('map', fingerprintsOf(members), site.options);
    return { ids: order.map((row) => members[row].id), ...graph };
  });
  const typical = new Analysis(site, async (members) => ({
    ids: (await inBackground('typical', fingerprintsOf(members), site.options)).map((row) => members[row].id),
  }));
  return new Hono().get('/map', (c) => map.answer(c)).get('/typical', (c) => typical.answer(c));
}
