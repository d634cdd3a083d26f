// Labels that came from folder names, where the files have since been moved or the folders renamed.
import { useState } from 'preact/hooks';
import { keyOf } from '../../base/spelling.js';
import type { LabelChange } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { setLabels } from '../state/labelling.js';
import { type Row, rows, rowsById } from '../state/rows.js';
import { isIndexing, shapesRevision } from '../state/server.js';
import { number } from '../text.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';

const LISTED = 200;

const isFromFolder = (row?: Row): row is Row & { label: string } => row?.origin === 'folder' && row.label !== null;

export function FolderDifferences() {
  const [isOpen, setIsOpen] = useState(false);
  const isWanted = !isIndexing.value && rows.value.some(isFromFolder);
  const implied = useLoaded(
    async (signal) => (isWanted ? (await getJson<{ labels: LabelChange[] }>('folder-labels', { signal })).labels : []),
    isWanted,
    shapesRevision.value,
  );
  const differing = (implied.value ?? []).flatMap(({ id, label }) => {
    const row = rowsById.value.get(id);
    return isFromFolder(row) && label !== null && keyOf(label) !== keyOf(row.label) ? { row, folder: label } : [];
  });
  if (differing.length === 0) return null;
  const settle = (changeOf: (difference: (typeof differing)[number]) => LabelChange) => () => {
    setLabels(differing.map(changeOf));
    setIsOpen(false);
  };
  return (
    <>
      <Button class="plain caution" icon="warning" onClick={() => setIsOpen(true)}>
        {number(differing.length)} unlike {differing.length === 1 ? 'its folder' : 'their folders'}
      </Button>
      {isOpen && (
        <Dialog title="Labels that differ from their folders" onClose={() => setIsOpen(false)}>
          <div class="label-editor">
            <p class="quiet">These labels came from folder names, and the files are now in folders of other names.</p>
            <div class="line">
              <Button
                class="primary"
                onClick={settle(({ row, folder }) => ({ id: row.id, label: folder, origin: 'folder' }))}
              >
                Take the folders' names
              </Button>
              <Button onClick={settle(({ row }) => ({ id: row.id, label: row.label, origin: 'typed' }))}>
                Keep the labels
              </Button>
            </div>
            <ul class="skipped">
              {differing.slice(0, LISTED).map(({ row, folder }) => (
                <li key={row.id}>
                  <strong>{row.path}</strong>
                  Its label is “{row.label}”, and its folder says “{folder}”.
                </li>
              ))}
              {differing.length > LISTED && <li>And {number(differing.length - LISTED)} more.</li>}
            </ul>
          </div>
        </Dialog>
      )}
    </>
  );
}
