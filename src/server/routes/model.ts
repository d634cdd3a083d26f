import { Hono } from 'hono';
import { encodeModel } from '../../methods/model-file.js';
import { download } from '../http.js';
import { folderOf, modelOf, type Site } from '../state/site.js';

export function modelRoutes(site: Site) {
  return new Hono()
    .get('/suggestions', (c) => {
      const { revision, suggestions } = folderOf(site).suggester;
      return c.json({ revision, suggestions });
    })
    .get('/model', async (c) =>
      download(c, 'model.meshkind', 'application/octet-stream', await encodeModel(await modelOf(site))),
    );
}
