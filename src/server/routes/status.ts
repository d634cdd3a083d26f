import { basename } from 'node:path';
import { Hono } from 'hono';
import { type Folder, folderOf, type Site } from '../state/site.js';
import type { Status } from '../wire.js';

function collectionStatus({ collection, indexer, suggester }: Folder): Status['collection'] {
  const { meshes, shapes } = collection.revisions;
  return {
    name: basename(collection.root) || collection.root,
    library: collection.library,
    meshes: collection.size,
    skipped: indexer.skipped.length,
    indexing: indexer.counter?.toJSON() ?? null,
    learning: suggester.isLearning,
    problem: indexer.problem ?? suggester.problem ?? null,
    revisions: { meshes, shapes, suggestions: suggester.revision },
  };
}

function statusOf({ folder, given, maxUploadBytes }: Site): Status {
  const model = given?.model ?? folder?.suggester.model;
  return {
    collection: folder ? collectionStatus(folder) : null,
    model: model
      ? {
          file: given ? basename(given.file) : null,
          method: model.method,
          classes: model.classes,
          meshes: model.summary.meshes,
          heldOutAccuracy: model.summary.heldOutAccuracy,
        }
      : null,
    maxUploadBytes,
  };
}

export function statusRoutes(site: Site) {
  return new Hono()
    .get('/status', (c) => c.json(statusOf(site)))
    .get('/skipped', (c) => c.json({ skipped: folderOf(site).indexer.skipped }))
    .post('/index', async (c) => {
      await folderOf(site).indexer.start();
      return c.json(statusOf(site), 202);
    });
}
