// What the last reading of the folder found.
import type { FolderReport, Status } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { meshCount, number } from '../text.js';
import { Dialog } from './dialog.js';
import { Loaded } from './states.js';

type Counts = NonNullable<NonNullable<Status['collection']>['report']>;

const KINDS = { added: 'Added', moved: 'Moved', changed: 'Changed', removed: 'Removed' } as const;
const LISTED = 200;

/** Undefined if nothing happened, or if all `meshes` are new. */
export function summaryOf({ added, moved, changed, removed, unplaced }: Counts, meshes?: number): string | undefined {
  if (unplaced > 0) return `${number(unplaced)} ${unplaced === 1 ? 'label' : 'labels'} not placed`;
  const count = (added === meshes ? 0 : added) + moved + changed + removed;
  return count > 0 ? `${number(count)} ${count === 1 ? 'change' : 'changes'} found` : undefined;
}

function Section({ title, total, lines }: { title: string; total: number; lines: { path: string; note?: string }[] }) {
  if (total === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul class="skipped">
        {lines.slice(0, LISTED).map(({ path, note }) => (
          <li key={path}>
            <strong>{path}</strong>
            {note}
          </li>
        ))}
        {total > LISTED && <li>And {number(total - LISTED)} more.</li>}
      </ul>
    </section>
  );
}

export function ReadingReport({ onClose }: { onClose(): void }) {
  const loading = useLoaded((signal) => getJson<FolderReport>('report', { signal }), 'report');
  return (
    <Dialog title="Since the folder was read before" onClose={onClose}>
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
