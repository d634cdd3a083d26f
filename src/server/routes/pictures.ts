import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { Hono } from 'hono';
import { READER_VERSION } from '../../formats/read.js';
import { locationOf } from '../../node/inputs/find-meshes.js';
import type { MeshItem } from '../../node/inputs/items.js';
import { cacheOptions } from '../../node/run/options.js';
import { Cache } from '../../node/store/cache.js';
import { onMesh } from '../background/run.js';
import { folderOf, type Site } from '../state/site.js';

/** Raise this when the same mesh would be drawn differently: it is part of the cache key. */
const PICTURE_VERSION = 1;
/** Pictures are written to the cache together, once none has been asked for in this long. */
const FLUSH_MILLISECONDS = 250;

async function isUnchanged({ place }: MeshItem): Promise<boolean> {
  if (!place) return false;
  const stats = await stat(place.file, { bigint: true }).catch(() => undefined);
  return stats !== undefined && locationOf(place.file, place.root, stats).stamp === place.stamp;
}

export function pictureRoutes(site: Site) {
  const options = cacheOptions(site.options);
  const cache = options && new Cache<Uint8Array>(options);
  const flushing = setTimeout(() => cache?.flush(), FLUSH_MILLISECONDS).unref();
  return new Hono().get('/meshes/:id/picture', async (c) => {
    const { item, hash, version } = folderOf(site).collection.get(c.req.param('id'));
    const key = ['picture', PICTURE_VERSION, READER_VERSION, extname(item.path), hash].join(' ');
    let png = cache?.get(key);
    if (!png) {
      ({ png } = await onMesh(item, { kind: 'picture' }, site.options));
      // A file that was edited since it was listed no longer has this hash.
      if (await isUnchanged(item)) cache?.set(key, png);
    }
    flushing.refresh();
    if (c.req.query('version') === version) c.header('Cache-Control', 'private, max-age=86400');
    return c.body(png as Uint8Array<ArrayBuffer>, 200, { 'Content-Type': 'image/png' });
  });
}
