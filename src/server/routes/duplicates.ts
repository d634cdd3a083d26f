import { type Context, Hono } from 'hono';
import { MeshkindError } from '../../base/errors.js';
import { toCsv } from '../../node/outputs/csv.js';
import { renderDifference } from '../../report/difference-report.js';
import type { DifferenceViews } from '../../report/difference-views.js';
import { inBackground, onMesh } from '../background/run.js';
import type { DuplicateList, ServedCopy, ServedFile, ServedPlan, TidyRequest } from '../duplicates-wire.js';
import { download, packedJson, sizeLimit } from '../http.js';
import { ServedDuplicates } from '../state/served-duplicates.js';
import { folderOf, type Site } from '../state/site.js';

const MAX_BODY_BYTES = 1 << 22;
const COLUMNS = ['group', 'relation', 'path', 'bytes', 'modified', 'triangles', 'scale', 'mirrored', 'spare', 'other'];

async function tidyRequest(c: Context): Promise<TidyRequest> {
  const { keep, spares } = Object(await c.req.json().catch(() => ({ keep: null })));
  const areIds = (ids: unknown) =>
    ids === undefined || (Array.isArray(ids) && ids.every((id) => typeof id === 'string'));
  if (areIds(keep) && areIds(spares)) return { keep, spares };
  throw new MeshkindError('BAD_OPTION', 'send JSON such as {"keep": ["…"], "spares": ["…"]}, with the ids of meshes');
}

function relationTo(first: ServedCopy, other: ServedCopy): string {
  const [a, b] = [first, other].map(({ id, copyOf, identicalTo }) => copyOf ?? identicalTo ?? id);
  return a === b ? 'copy' : 'variant';
}

/** `other` is the file that stays for a spare, or the one that a mesh is near. Outdated files are left out. */
function listRows({ groups, near, outdated }: DuplicateList, spares: ServedPlan['spares']) {
  const keeps = new Map(spares.map(({ id, keeps: path }) => [id, path]));
  const gone = new Set(outdated);
  const isCurrent = ({ id }: ServedFile) => !gone.has(id);
  const cellsOf = ({ path, bytes, modified, triangles }: ServedFile) => [path, bytes, modified, triangles ?? null];
  const members = groups
    .map((group) => group.members.filter(isCurrent))
    .filter(({ length }) => length > 1)
    .flatMap((files, index) =>
      files.map((file, place) => [
        ...[index + 1, place === 0 ? 'first' : relationTo(files[0], file), ...cellsOf(file)],
        ...[
          file.scale / files[0].scale,
          file.mirrored !== files[0].mirrored,
          keeps.has(file.id),
          keeps.get(file.id) ?? null,
        ],
      ]),
    );
  const pairs = near.filter((pair) => pair.every(isCurrent));
  return [COLUMNS, ...members, ...pairs.map(([a, b]) => [null, 'near', ...cellsOf(b), null, null, false, a.path])];
}

export function duplicateRoutes(site: Site) {
  const duplicates = new ServedDuplicates(site);
  const limit = sizeLimit(MAX_BODY_BYTES, 'send fewer ids');
  const planFor = async (keep?: string[]) => inBackground('tidyPlan', await duplicates.tidyInput(keep), site.options);
  const pairIn = (c: Context) => {
    const { collection } = folderOf(site);
    return [c.req.param('id'), c.req.param('other')].map((id) => collection.get(`${id}`));
  };
  return new Hono()
    .get('/duplicates', async (c) => {
      const answer = await duplicates.analysis.answer(c);
      return answer.status === 202 ? answer : c.json(await duplicates.list());
    })
    .post('/duplicates', async (c) => {
      await duplicates.refresh();
      return c.json({}, 202);
    })
    .get('/duplicates.csv', async (c) => {
      const found = await duplicates.list();
      // An archive that is served has duplicates, and no spares.
      const { spares } = await planFor(c.req.query('keep')?.split(',')).catch(() => ({ spares: [] }));
      return download(c, 'duplicates.csv', 'text/csv; charset=utf-8', await toCsv(listRows(found, spares)));
    })
    .post('/tidy/plan', limit, async (c) => c.json(await planFor((await tidyRequest(c)).keep)))
    .post('/tidy/apply', limit, async (c) => {
      const { keep, spares } = await tidyRequest(c);
      if (!spares)
        throw new MeshkindError('BAD_OPTION', 'send the ids of the spares to set aside, as a plan gives them');
      const apply = async () =>
        inBackground('tidyApply', { ...(await duplicates.tidyInput(keep)), spares }, site.options);
      return c.json(await duplicates.moving(apply));
    })
    .post('/tidy/undo', async (c) => {
      const { root } = folderOf(site).collection;
      return c.json(await duplicates.moving(() => inBackground('tidyUndo', root, site.options)));
    })
    .get('/meshes/:id/difference/:other', async (c) => {
      const [first, second] = pairIn(c);
      return packedJson(
        c,
        await onMesh({ ...second.item, original: first.item }, { kind: 'difference' }, site.options),
      );
    })
    .get('/meshes/:id/difference/:other/report', async (c) => {
      const [first, second] = pairIn(c);
      const task = { kind: 'compare', draws: true } as const;
      const { comparison, views } = await onMesh({ ...second.item, original: first.item }, task, site.options);
      const named = { ...comparison, a: first.path, b: second.path, aName: first.name, bName: second.name };
      return download(
        c,
        'comparison.html',
        'text/html; charset=utf-8',
        await renderDifference(named, views as DifferenceViews),
      );
    });
}
