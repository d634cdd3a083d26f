import { Hono } from 'hono';
import { MeshkindError } from '../../base/errors.js';
import { inBackground, onMesh } from '../background/run.js';
import { packedJson } from '../http.js';
import { Analysis } from '../state/analysis.js';
import { folderOf, type Site } from '../state/site.js';
import type { CopyGroups } from '../wire.js';

export function duplicateRoutes(site: Site) {
  const copies = new Analysis<CopyGroups>(site, async (members, counter) => {
    const meshes = members.map(({ id, path, values, extents, hash, item }) => ({
      ...{ id, path, values, extents, hash },
      item: { ...item, path },
    }));
    return inBackground('copies', meshes, site.options, counter);
  });
  return new Hono()
    .get('/duplicates', (c) => copies.answer(c))
    .get('/meshes/:id/overlay', async (c) => {
      const { collection } = folderOf(site);
      const { id, item } = collection.get(c.req.param('id'));
      for (const { members } of (await copies.result()).groups) {
        const transform = members.find((member) => member.id === id)?.transform;
        if (!transform) continue;
        const pair = { ...item, original: collection.get(members[0].id).item };
        return packedJson(c, await onMesh(pair, { kind: 'overlay', transform }, site.options));
      }
      throw new MeshkindError('NOT_FOUND', 'this mesh has no copy');
    });
}
