// The collection as a whole: its map, and its most typical meshes.
import { Hono } from 'hono';
import type { Member } from '../collection.js';
import type { Site } from '../site.js';
import { Survey } from '../survey.js';
import type { MapGraph } from '../wire.js';
import { inBackground } from '../work.js';

const fingerprintsOf = (members: Member[]) => members.map(({ values }) => values);

export function overviewRoutes(site: Site) {
  const map = new Survey<MapGraph>(site, async (members) => {
    const { order, ...graph } = await inBackground('map', fingerprintsOf(members), site.options);
    return { ids: order.map((row) => members[row].id), ...graph };
  });
  const typical = new Survey(site, async (members) => ({
    ids: (await inBackground('typical', fingerprintsOf(members), site.options)).map((row) => members[row].id),
  }));
  return new Hono().get('/map', (c) => map.answer(c)).get('/typical', (c) => typical.answer(c));
}
