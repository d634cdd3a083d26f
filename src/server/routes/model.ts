import { Hono } from 'hono';
import { MeshkindError } from '../../base/errors.js';
import type { Model } from '../../methods/model.js';
import { encodeModel } from '../../methods/model-file.js';
import { download, resultOrProgress } from '../http.js';
import { folderOf, modelOf, type Site } from '../state/site.js';

/** A model of the labels. The one that was given is passed on only while there are none. */
async function exportedModel(site: Site): Promise<Model> {
  const isLabelled = site.folder?.collection.all().some(({ label }) => label !== null);
  if (!site.given || !isLabelled) return modelOf(site);
  const model = await folderOf(site).suggester.modelOfLabels();
  if (model) return model;
  throw new MeshkindError('BAD_DATASET', 'the labels make no model yet; label meshes of two kinds first');
}

export function modelRoutes(site: Site) {
  return new Hono()
    .get('/suggestions', (c) => {
      const { revision, suggestions } = folderOf(site).suggester;
      return c.json({ revision, suggestions });
    })
    .get('/doubts', (c) => {
      const { indexer, suggester } = folderOf(site);
      const work = indexer.finished().then(() => suggester.heldOut.doubts());
      return resultOrProgress(c, work);
    })
    .get('/model', async (c) =>
      download(c, 'model.meshkind', 'application/octet-stream', await encodeModel(await exportedModel(site))),
    );
}
