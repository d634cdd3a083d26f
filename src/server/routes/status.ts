import { basename } from 'node:path';
import { Hono } from 'hono';
import { type Folder, folderOf, type Site } from '../state/site.js';
import type { FolderReport, Status } from '../wire.js';

const NO_REPORT: FolderReport = { added: 0, moved: 0, changed: 0, removed: 0, changes: [], unplaced: [] };

function collectionStatus({ collection, indexer, suggester }: Folder): Status['collection'] {
  const { meshes, shapes } = collection.revisions;
  const { changes: _, unplaced, ...counts } = indexer.report ?? NO_REPORT;
  const missing = indexer.isMissing && `the folder ${collection.root} is missing; put it back, or serve its new place`;
  return {
    name: basename(collection.root) || collection.root,
    library: collection.library,
    meshes: collection.size,
    skipped: indexer.skipped.length,
    report: indexer.report ? { ...counts, unplaced: unplaced.length } : null,
    indexing: indexer.counter?.toJSON() ?? null,
    learning: suggester.isLearning,
    isMissing: indexer.isMissing,
    problem: missing || (indexer.problem ?? suggester.problem ?? null),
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

/** These come before all other routes, so that every answer follows the library. */
export function statusRoutes(site: Site) {
  return new Hono()
    .use(async (c, next) => {
      // A page asks for hundreds of pictures at once. A library that cannot be read leaves what is known to be shown.
      if (!c.req.path.endsWith('/picture')) await site.folder?.indexer.follow().catch(() => {});
      await next();
    })
    .get('/report', (c) => c.json(folderOf(site).indexer.report ?? NO_REPORT))
    .delete('/report/unplaced', async (c) => {
      await folderOf(site).indexer.dismissUnplaced();
      return c.body(null, 204);
    })
    .get('/status', (c) => c.json(statusOf(site)))
    .get('/skipped', (c) => c.json({ skipped: folderOf(site).indexer.skipped }))
    .post('/index', async (c) => {
      await folderOf(site).indexer.start();
      return c.json(statusOf(site), 202);
    });
}
