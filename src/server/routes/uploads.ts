// Meshes that a client sends. None is written to disk.
import { type Context, Hono } from 'hono';
import { classifyItems } from '../../api/classify.js';
import { collect } from '../../base/async.js';
import { MeshkindError } from '../../base/errors.js';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import { hasMeshExtension } from '../../formats/read.js';
import { unescaped } from '../../formats/source.js';
import type { MeshItem } from '../../node/inputs/items.js';
import { describeTask } from '../../node/run/describe-items.js';
import { onMesh, orThrow } from '../background/run.js';
import { jsonBody, packedJson, sizeLimit, topOf } from '../http.js';
import { hitsFor } from '../state/hits.js';
import { folderOf, modelOf, type Site } from '../state/site.js';

const USUAL_HITS = 10;
const MAX_NAMES_BYTES = 1 << 23;

const bytesOf = async (body: Pick<Blob, 'arrayBuffer'>) => new Uint8Array(await body.arrayBuffer());

/** A form holds one mesh, and in fields named `companion` the files that it refers to, with percent-encoded paths. */
async function formItem(c: Context): Promise<MeshItem> {
  const form = await c.req.formData().catch(() => undefined);
  const files = [...(form ?? [])].flatMap(([field, file]) => (typeof file === 'string' ? [] : { field, file }));
  const meshes = files.filter(({ field }) => field !== 'companion');
  if (meshes.length !== 1) throw new MeshkindError('BAD_OPTION', `a form must hold one file, not ${meshes.length}`);
  const companions = new Map<string, Uint8Array>();
  for (const { field, file } of files)
    if (field === 'companion') companions.set(unescaped(file.name), await bytesOf(file));
  const [{ file }] = meshes;
  const path = c.req.query('name') || file.name || 'upload';
  return {
    path,
    size: file.size,
    bytes: await bytesOf(file),
    ...(companions.size > 0 && { givenSiblings: companions }),
  };
}

async function uploadOf(c: Context): Promise<MeshItem> {
  if (/^multipart\/form-data/i.test(c.req.header('Content-Type') ?? '')) return formItem(c);
  const bytes = await bytesOf(c.req);
  return { path: c.req.query('name') || 'upload', size: bytes.length, bytes };
}

export function uploadRoutes(site: Site) {
  const limit = sizeLimit(site.maxUploadBytes, 'simplify the mesh, or start the server with a higher --max-upload');
  const options = { ...site.options, cache: false, parts: false };
  return new Hono()
    .post('/mesh-names', sizeLimit(MAX_NAMES_BYTES, 'send fewer names'), async (c) => {
      const { names } = Object(await jsonBody(c));
      if (!Array.isArray(names))
        throw new MeshkindError('BAD_OPTION', 'the body must be JSON like {"names": ["a.stl"]}');
      return c.json({ areMeshes: names.map((name) => hasMeshExtension(String(name))) });
    })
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
