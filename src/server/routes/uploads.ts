// Meshes that a client sends. None is written to disk.
import { type Context, Hono } from 'hono';
import { classifyItems } from '../../api/classify.js';
import { collect, describeTask } from '../../api/run.js';
import { MeshkindError } from '../../base/errors.js';
import type { Description } from '../../descriptors/descriptors.js';
import type { MeshItem } from '../../node/inputs.js';
import { RECIPE } from '../../node/library/entries.js';
import { packedJson, sizeLimit, topOf } from '../http.js';
import { similarTo } from '../similar.js';
import { folderOf, modelOf, type Site } from '../site.js';
import { onMesh, orThrow } from '../work.js';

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
      const query = await onMesh<Description>(await uploadOf(c), describeTask(RECIPE, options), options);
      return c.json({ hits: await similarTo(collection, query, top) });
    })
    .post('/surface', limit, async (c) =>
      packedJson(c, await onMesh(await uploadOf(c), { kind: 'view', view: 'surface' }, options)),
    );
}
