// Finding the served meshes by words, size, containment and family, and sorting them into folders.
import { type Context, Hono } from 'hono';
import { pick } from '../../base/arrays.js';
import { checkInteger, checkNumber, MeshkindError } from '../../base/errors.js';
import { inBackground } from '../background/run.js';
import { jsonBody, numberIn, sizeLimit, topOf } from '../http.js';
import type { ListedFamily, SortRequest } from '../search-wire.js';
import { Analysis } from '../state/analysis.js';
import { containmentsOf, findMeshes } from '../state/finding.js';
import { folderOf, type Site } from '../state/site.js';
import { sortBeside } from '../state/sorting.js';

const USUAL_CONTAINMENTS = 12;
const MOST_FAMILIES = 1000;
const MOST_MILLIMETRES = 1e12;
const MAX_BODY_BYTES = 1 << 25;

/** The page sends an empty parameter for a field that is left empty. */
function fieldIn(c: Context, name: string): number | undefined {
  return c.req.query(name) ? numberIn(c, name) : undefined;
}

function sortRequestIn(body: Partial<SortRequest> | undefined): SortRequest {
  const { meshes, copy = false, dryRun = false } = body ?? {};
  const isPlaced = (mesh: SortRequest['meshes'][number] | null) =>
    typeof mesh?.id === 'string' && typeof mesh.folder === 'string' && mesh.folder.trim() !== '';
  if (Array.isArray(meshes) && meshes.every(isPlaced) && [copy, dryRun].every((flag) => typeof flag === 'boolean'))
    return { meshes, copy, dryRun };
  throw new MeshkindError(
    'BAD_OPTION',
    'send JSON such as {"meshes": [{"id": "…", "folder": "chair"}], "dryRun": true}',
  );
}

function familiesOf(site: Site, count: number | undefined): Analysis<{ families: ListedFamily[] }> {
  return new Analysis(site, async (members) => {
    const meshes = members.map(({ path, name, hash, values }) => ({
      path: name ? `${path} ${name}` : path,
      hash,
      values,
    }));
    const found = await inBackground('families', { meshes, count }, site.options);
    return {
      families: found.map(({ name, members: rows }) => ({ name, ids: pick(members, rows).map(({ id }) => id) })),
    };
  });
}

export function searchRoutes(site: Site) {
  const families = new Map<number | undefined, ReturnType<typeof familiesOf>>();
  const containments = (relation: 'contains' | 'within') => async (c: Context) => {
    const { collection } = folderOf(site);
    const [member, top] = [collection.get(c.req.param('id') ?? ''), topOf(c) ?? USUAL_CONTAINMENTS];
    // Someone who steps through the meshes leaves these proofs behind.
    const options = { ...site.options, signal: c.req.raw.signal };
    return c.json({ hits: await containmentsOf(collection, member, { relation, top }, options) });
  };
  return new Hono()
    .get('/find', async (c) => {
      const [least, most] = [fieldIn(c, 'least'), fieldIn(c, 'most')];
      checkNumber('least', least, 0, MOST_MILLIMETRES);
      checkNumber('most', most, 0, MOST_MILLIMETRES);
      return c.json(await findMeshes(folderOf(site).collection, { words: c.req.query('words'), least, most }));
    })
    .get('/meshes/:id/containing', containments('contains'))
    .get('/meshes/:id/within', containments('within'))
    .get('/families', (c) => {
      const count = fieldIn(c, 'count');
      checkInteger('count', count, 1, MOST_FAMILIES);
      const analysis = families.get(count) ?? familiesOf(site, count);
      families.set(count, analysis);
      return analysis.answer(c);
    })
    .post('/sort', sizeLimit(MAX_BODY_BYTES, 'sort fewer meshes at a time'), async (c) =>
      c.json(await sortBeside(site, sortRequestIn(await jsonBody(c)))),
    );
}
