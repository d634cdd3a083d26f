// Labels that came from folder names, where the files have since been moved or the folders renamed.
import { useState } from 'preact/hooks';
import { groupBy } from '../../base/arrays.js';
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
import { PathList } from './path-list.js';

interface Mismatch {
  row: Row & { label: string };
  folder: string;
}

const isFromFolder = (row?: Row): row is Mismatch['row'] => row?.origin === 'folder' && row.label !== null;
const follow = ({ row, folder }: Mismatch): LabelChange => ({ id: row.id, label: folder, origin: 'folder' });
const keep = ({ row }: Mismatch): LabelChange => ({ id: row.id, label: row.label, origin: 'typed' });

/** Meshes with one label, now in one folder. A renamed folder and a misplaced file need different answers. */
function Move({ mismatches }: { mismatches: Mismatch[] }) {
  const [{ row, folder }] = mismatches;
  return (
    <section>
      <div class="line">
        <h3>
          Labelled “{row.label}”, but in “{folder}”
        </h3>
        <Button isSingle onClick={() => setLabels(mismatches.map(follow))}>
          Change to “{folder}”
        </Button>
        <Button isSingle onClick={() => setLabels(mismatches.map(keep))}>
          Keep “{row.label}”
        </Button>
      </div>
      <PathList lines={mismatches.map(({ row: { path } }) => ({ path }))} />
    </section>
  );
}

function MismatchDialog({ mismatches }: { mismatches: Mismatch[] }) {
  const [isOpen, setIsOpen] = useState(false);
  const moves = groupBy(mismatches, ({ row, folder }) => JSON.stringify([row.label, folder]));
  return (
    <>
      <Button class="plain caution" icon="warning" onClick={() => setIsOpen(true)}>
        {number(mismatches.length)} unlike {mismatches.length === 1 ? 'its folder' : 'their folders'}
      </Button>
      {isOpen && (
        <Dialog title="Labels that differ from their folders" onClose={() => setIsOpen(false)}>
          <div class="label-editor mismatches">
            <p class="quiet">These labels came from folder names, and the files are now in folders of other names.</p>
            <div class="line">
              <Button class="primary" isSingle onClick={() => setLabels(mismatches.map(follow))}>
                Take the folders' names
              </Button>
              <Button isSingle onClick={() => setLabels(mismatches.map(keep))}>
                Keep the labels
              </Button>
            </div>
            {moves.map((move) => (
              <Move key={move[0].row.id} mismatches={move} />
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

export function FolderDifferences() {
  const isWanted = !isIndexing.value && rows.value.some(isFromFolder);
  const implied = useLoaded(
    async (signal) => (isWanted ? (await getJson<{ labels: LabelChange[] }>('folder-labels', { signal })).labels : []),
    isWanted,
    shapesRevision.value,
  );
  const mismatches = (implied.value ?? []).flatMap(({ id, label }) => {
    const row = rowsById.value.get(id);
    return isFromFolder(row) && label !== null && keyOf(label) !== keyOf(row.label) ? { row, folder: label } : [];
  });
  return mismatches.length > 0 ? <MismatchDialog mismatches={mismatches} /> : null;
}
