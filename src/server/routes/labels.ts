import { Hono } from 'hono';
import { HISTORY_DEFAULTS } from '../../api/label-history.js';
import { checkChoice, checkInteger, MeshkindError } from '../../base/errors.js';
import { keyOf } from '../../base/spelling.js';
import { splitPartName } from '../../node/inputs/items.js';
import { toCsv } from '../../node/outputs/csv.js';
import { LABEL_ORIGINS } from '../../node/store/library/entry.js';
import { RealPaths } from '../../node/store/library/real-paths.js';
import { inBackground } from '../background/run.js';
import { download, jsonBody, numberIn, sizeLimit, topOf } from '../http.js';
import { historyOf, saveLabels, undoIn } from '../state/served-labels.js';
import { byPath } from '../state/served-meshes.js';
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
  for (const { origin } of changes) checkChoice('origin', origin, LABEL_ORIGINS);
  return changes;
}

export function labelRoutes(site: Site) {
  return new Hono()
    .put('/labels', sizeLimit(MAX_BODY_BYTES, 'send fewer labels at a time'), async (c) => {
      const { collection, suggester } = folderOf(site);
      const changes = changesIn(await jsonBody(c));
      const { labels, change } = await saveLabels(collection, changes).finally(() => void suggester.refresh());
      if (change !== undefined) c.header('Meshkind-Change', String(change));
      return c.json({ labels });
    })
    .get('/history', async (c) =>
      c.json({ changes: await historyOf(folderOf(site).collection, topOf(c) ?? HISTORY_DEFAULTS.top) }),
    )
    .post('/undo', async (c) => {
      const { collection, suggester } = folderOf(site);
      const change = numberIn(c, 'change');
      checkInteger('the change', change, 1);
      return c.json({ undo: await undoIn(collection, change).finally(() => void suggester.refresh()) });
    })
    .get('/labels.csv', async (c) => {
      const rows = folderOf(site)
        .collection.all()
        .sort(byPath)
        .flatMap(({ path, label }) => (label === null ? [] : [[path, label]]));
      // Without the mark, Excel misreads accents.
      return download(c, 'labels.csv', 'text/csv; charset=utf-8', `\ufeff${await toCsv([['path', 'label'], ...rows])}`);
    })
    .get('/folder-labels', async (c) => {
      const { collection } = folderOf(site);
      const found = await inBackground('folderLabels', collection.root, site.options);
      const paths = new RealPaths();
      const byFile = new Map(found.map(({ file, label }) => [paths.ofFile(file), label]));
      const labels = collection.all().flatMap(({ id, item: { path, part } }) => {
        const label = byFile.get(part === undefined ? path : splitPartName(path).file);
        return label === undefined ? [] : { id, label };
      });
      return c.json({ labels });
    });
}
