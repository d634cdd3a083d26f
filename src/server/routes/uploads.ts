// Meshes that a client sends. None is written to disk.
import { type Context, Hono } from 'hono';
import { classifyItems } from '../../api/classify.js';
import { collect } from '../../base/async.js';
import { MeshkindError } from '../../base/errors.js';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import type { MeshItem } from '../../node/inputs/items.js';
import { describeTask } from '../../node/run/describe-items.js';
import { onMesh, orThrow } from '../background/run.js';
import { packedJson, sizeLimit, topOf } from '../http.js';
import { hitsFor } from '../state/hits.js';
import { folderOf, modelOf, type Site } from '../state/site.js';

const USUAL_HITS = 10;

async function formFile(c: Context): Promise<File> {
  const form = await c.req.formData().catch(() => undefined);
  const files = [...(form?.values() ?? [])].filter((value) => typeof value !== 'string');
  if (files.length !== 1) throw new MeshkindError('BAD_OPTION', `a form must hold one file, not ${files.length}`);
  return files[0];
}

async function uploadOf(c: Context): Promise<MeshItem> {
  const file = /^multipart\/form-data/i.test(c.req.header('Content-Type') ?? '') ? await formFile(c) : undefined;
  const bytes = new Uint8Array(await (file ?? c.req).arrayBuffer());
  return { path: c.req.query('name') || file?.name || 'upload', size: bytes.length, bytes };
}

export function uploadRoutes(site: Site) {
  const limit = sizeLimit(site.maxUploadBytes, 'simplify the mesh, or start the server with a higher --max-upload');
  const options = { ...site.options, cache: false, parts: false };
  return new Hono()
    .post('/classify', limit, async (c) => {
      const item = await uploadOf(c);
      const [result] = await collect(classifyItems(await modelOf(site), [item], { ...options, top: topOf(c) }));
      return c.json(orThrow(result));
    })
    .post('/search', limit, async (c) => {
      const [{ collection }, top] = [folderOf(site), topOf(c) ?? USUAL_HITS];
      const item = await uploadOf(c);
      const query = await onMesh(item, describeTask(FINGERPRINT_RECIPE, options), options);
      return c.json({ hits: await hitsFor(collection, { ...query, item }, { ...options, top }) });
    })
    .post('/surface', limit, async (c) => packedJson(c, await onMesh(await uploadOf(c), { kind: 'surface' }, options)));
}
