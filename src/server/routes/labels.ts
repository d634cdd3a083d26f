import { Hono } from 'hono';
import { MeshkindError } from '../../base/errors.js';
import { keyOf } from '../../node/datasets/spelling.js';
import { splitPartName } from '../../node/inputs/items.js';
import { toCsv } from '../../node/outputs/csv.js';
import { inBackground } from '../background/run.js';
import { download, sizeLimit } from '../http.js';
import { folderOf, type Site } from '../state/site.js';
import type { LabelChange } from '../wire.js';

const MAX_LABEL_CHARACTERS = 200;
const MAX_BODY_BYTES = 1 << 25;

function isChange(change: Partial<LabelChange> | null): change is LabelChange {
  return typeof change?.id === 'string' && (change.label === null || typeof change.label === 'string');
}

function changesIn(body: { labels?: unknown } | undefined): LabelChange[] {
  const changes = body?.labels;
  if (!Array.isArray(changes) || !changes.every(isChange))
    throw new MeshkindError('BAD_OPTION', 'send JSON such as {"labels": [{"id": "…", "label": "chair"}]}');
  if (changes.some(({ label }) => label !== null && (keyOf(label) === '' || label.length > MAX_LABEL_CHARACTERS)))
    throw new MeshkindError('BAD_OPTION', `a label has 1 to ${MAX_LABEL_CHARACTERS} characters; null clears one`);
  return changes;
}

export function labelRoutes(site: Site) {
  return new Hono()
    .put('/labels', sizeLimit(MAX_BODY_BYTES, 'send fewer labels at a time'), async (c) => {
      const { collection, suggester } = folderOf(site);
      const changes = changesIn(await c.req.json().catch(() => undefined));
      return c.json({ labels: await collection.setLabels(changes).finally(() => void suggester.refresh()) });
    })
    .get('/labels.csv', async (c) => {
      const rows = folderOf(site)
        .collection.all()
        .flatMap(({ path, label }) => (label === null ? [] : [[path, label]]))
        .sort(([a], [b]) => (a < b ? -1 : 1));
      // Without the mark, Excel misreads accents.
      return download(c, 'labels.csv', 'text/csv; charset=utf-8', `\ufeff${await toCsv([['path', 'label'], ...rows])}`);
    })
    .get('/folder-labels', async (c) => {
      const { collection } = folderOf(site);
      const found = await inBackground('folderLabels', collection.root, site.options);
      const byFile = new Map(found.map(({ file, label }) => [file, label]));
      const labels = collection.all().flatMap(({ id, item: { path, part } }) => {
        const label = byFile.get(part === undefined ? path : splitPartName(path).file);
        return label === undefined ? [] : { id, label };
      });
      return c.json({ labels });
    });
}
