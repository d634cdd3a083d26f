import { type Context, Hono } from 'hono';
import { describeTask } from '../../api/run.js';
import { type Description, recipeOf, rowLayout } from '../../descriptors/descriptors.js';
import type { Task } from '../../node/process-entry.js';
import { listed } from '../collection.js';
import { packedJson, topOf } from '../http.js';
import { similarTo } from '../similar.js';
import { folderOf, type Site } from '../site.js';
import type { Histogram, Inspection, MeshDetail } from '../wire.js';
import { onMesh } from '../work.js';

const USUAL_NEIGHBOURS = 12;
const AAD = recipeOf('aad');

export function meshRoutes(site: Site) {
  const memberOf = (c: Context) => folderOf(site).collection.get(c.req.param('id') ?? '');
  const run = <Result extends object>(c: Context, task: Task) => onMesh<Result>(memberOf(c).item, task, site.options);
  return new Hono()
    .get('/meshes', (c) => c.json(folderOf(site).collection.list(Number(c.req.query('since')) || 0)))
    .get('/meshes/:id', async (c) => {
      const { collection, suggester } = folderOf(site);
      const member = memberOf(c);
      return c.json({
        similar: await similarTo(collection, member, topOf(c) ?? USUAL_NEIGHBOURS),
        classification: await suggester.classify(member),
        ...listed(member),
      } satisfies MeshDetail);
    })
    .get('/meshes/:id/inspection', async (c) =>
      c.json({ ...(await run<Inspection>(c, { kind: 'inspect' })), path: memberOf(c).path }),
    )
    .get('/meshes/:id/aad', async (c) => {
      const { values } = await run<Description>(c, describeTask(AAD, site.options));
      return packedJson(c, { bins: rowLayout(AAD).shape, values: values as Float32Array } satisfies Histogram);
    })
    .get('/meshes/:id/surface', async (c) => packedJson(c, await run(c, { kind: 'view', view: 'surface' })))
    .get('/meshes/:id/geodesics', async (c) => packedJson(c, await run(c, { kind: 'view', view: 'geodesics' })));
}
