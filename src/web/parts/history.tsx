// The changes to this folder's labels, whoever made them and whenever.
import type { ListedEvent } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { status } from '../state/server.js';
import { takeBackChange } from '../state/steps.js';
import { fileName, meshCount } from '../text.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { Loaded } from './states.js';

const LISTED = 100;
const NAMED_LABELS = 3;
const ORIGINS = {
  typed: 'typed',
  accepted: 'accepted',
  folder: 'from folder names',
  table: 'from a table',
  copy: 'from identical files',
};

function named(labels: (string | null)[]): string {
  const distinct = [...new Set(labels)];
  if (distinct.length > NAMED_LABELS) return `${distinct.length} labels`;
  return distinct.map((label) => (label === null ? 'no label' : `“${label}”`)).join(', ');
}

function Change({ event: { change, time, undoes, labels } }: { event: ListedEvent }) {
  const [{ path, origin }] = labels;
  const how = undoes === null ? origin && ORIGINS[origin] : 'an undo';
  return (
    <li>
      <span>
        <strong>
          {labels.length === 1 ? fileName(path) : meshCount(labels.length)}:{' '}
          {named(labels.map(({ replaced }) => replaced))} → {named(labels.map(({ label }) => label))}
        </strong>
        {[new Date(time).toLocaleString(), how].filter(Boolean).join(', ')}
      </span>
      {labels.every(({ undone }) => undone) ? (
        <small>Taken back</small>
      ) : (
        <Button isSingle onClick={() => takeBackChange(change)}>
          Take back
        </Button>
      )}
    </li>
  );
}

export function History({ onClose }: { onClose(): void }) {
  const history = useLoaded(
    (signal) => getJson<{ changes: ListedEvent[] }>(`history?top=${LISTED}`, { signal }),
    'history',
    status.value?.collection?.revisions.meshes,
  );
  return (
    <Dialog title="History of the labels" onClose={onClose}>
      <Loaded from={history} name="the history">
        {({ changes }) => (
          <ul class="path-list history">
            {changes.map((event) => (
              <Change key={event.change} event={event} />
            ))}
            {changes.length === 0 && <li>No label has been changed yet.</li>}
            {changes.length === LISTED && <li>The command “meshkind labels” lists the earlier ones.</li>}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
