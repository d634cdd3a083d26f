// What the last reading of the folder found.

import type { FolderReport, Status } from '../../server/wire.js';
import { call, getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { announceError } from '../state/notice.js';
import { sync } from '../state/server.js';
import { counted, meshCount } from '../text.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { PathList } from './path-list.js';
import { Loaded } from './states.js';

type Counts = NonNullable<NonNullable<Status['collection']>['report']>;

const KINDS = { added: 'Added', moved: 'Moved', changed: 'Changed', removed: 'Removed' } as const;

/** Undefined if nothing happened, or if all `meshes` are new. */
export function summaryOf({ added, moved, changed, removed, unplaced }: Counts, meshes?: number): string | undefined {
  if (unplaced > 0) return `${counted(unplaced, 'label')} not placed`;
  const count = (added === meshes ? 0 : added) + moved + changed + removed;
  return count > 0 ? `${counted(count, 'change')} found` : undefined;
}

function Section({ title, total, lines }: { title: string; total: number; lines: { path: string; note?: string }[] }) {
  if (total === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <PathList lines={lines} total={total} />
    </section>
  );
}

export function ReadingReport({ onClose }: { onClose(): void }) {
  const loading = useLoaded((signal) => getJson<FolderReport>('report', { signal }), 'report');
  const dismiss = () => call('report/unplaced', { method: 'DELETE' }).then(sync).then(onClose, announceError);
  const extras = loading.value?.unplaced.length ? <Button onClick={dismiss}>Stop listing these labels</Button> : null;
  return (
    <Dialog title="Changes in the folder" extras={extras} onClose={onClose}>
      <Loaded from={loading} name="the changes">
        {(report) => (
          <>
            <Section
              title="Labels that could not be placed"
              total={report.unplaced.length}
              lines={report.unplaced.map(({ path, label }) => ({
                path,
                note: `“${label}” is kept, in case this mesh comes back.`,
              }))}
            />
            {(Object.keys(KINDS) as (keyof typeof KINDS)[]).map((kind) => (
              <Section
                key={kind}
                title={`${KINDS[kind]}: ${meshCount(report[kind])}`}
                total={report[kind]}
                lines={report.changes
                  .filter((change) => change.kind === kind)
                  .map(({ path, from }) => ({ path, note: from && `It was ${from}.` }))}
              />
            ))}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
