import { type Context, Hono } from 'hono';
import { recipeOf, rowLayout } from '../../descriptors/descriptors.js';
import { describeTask } from '../../node/run/describe-items.js';
import { onMesh } from '../background/run.js';
import { packedJson, topOf } from '../http.js';
import { hitsFor } from '../state/hits.js';
import { listed } from '../state/served-meshes.js';
import { folderOf, type Site } from '../state/site.js';
import type { Histogram, MeshDetail } from '../wire.js';

const USUAL_NEIGHBOURS = 12;
const AAD = recipeOf('aad');

export function meshRoutes(site: Site) {
  const memberOf = (c: Context) => folderOf(site).collection.get(c.req.param('id') ?? '');
  return new Hono()
    .get('/meshes', (c) => c.json(folderOf(site).collection.list(Number(c.req.query('since')) || 0)))
    .get('/meshes/:id', async (c) => {
      const { collection, suggester } = folderOf(site);
      const member = memberOf(c);
      return c.json({
        similar: await hitsFor(collection, member, { ...site.options, top: topOf(c) ?? USUAL_NEIGHBOURS }),
        classification: await suggester.classify(member),
        ...listed(member),
      } satisfies MeshDetail);
    })
    .get('/meshes/:id/inspection', async (c) =>
      c.json({ ...(await onMesh(memberOf(c).item, { kind: 'inspect' }, site.options)), path: memberOf(c).path }),
    )
    .get('/meshes/:id/aad', async (c) => {
      const { values } = await onMesh(memberOf(c).item, describeTask(AAD, site.options), site.options);
      return packedJson(c, { bins: rowLayout(AAD).shape, values: values as Float32Array } satisfies Histogram);
    })
    .get('/meshes/:id/surface', async (c) =>
      packedJson(c, await onMesh(memberOf(c).item, { kind: 'surface' }, site.options)),
    )
    .get('/meshes/:id/geodesics', async (c) =>
      packedJson(c, await onMesh(memberOf(c).item, { kind: 'geodesics' }, site.options)),
    );
}
