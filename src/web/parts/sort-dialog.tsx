// Lays the shown meshes out in folders, once the user has seen what that would do.
import { useState } from 'preact/hooks';
import type { SortReport, SortRequest } from '../../server/search-wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { shown } from '../state/filter.js';
import { families } from '../state/finding.js';
import { announceError } from '../state/notice.js';
import { kindOf, type Row } from '../state/rows.js';
import { meshCount, number, sentence } from '../text.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { Loaded } from './states.js';
import { Choice } from './toolbar.js';

const BY_LABEL = { 'By label': ({ label }: Row) => label ?? undefined, 'By label or suggestion': kindOf };
const WAYS = { 'As links': false, 'As copies': true };

function byFamily(): Record<string, (row: Row) => string | undefined> {
  const names = new Map(families.value?.flatMap(({ name, ids }) => ids.map((id) => [id, name])));
  return { 'By family': ({ id }) => names.get(id) };
}

function sort(request: SortRequest, signal?: AbortSignal): Promise<SortReport> {
  return getJson('sort', { method: 'POST', body: JSON.stringify(request), signal });
}

function addedIn({ folders }: SortReport): number {
  return folders.reduce((total, { added }) => total + added, 0);
}

function Report({ report: { folders, skipped } }: { report: SortReport }) {
  return (
    <dl class="facts">
      {folders.map(({ name, meshes, added }) => (
        <div key={name}>
          <dt class="clip">{name}</dt>
          <dd>
            {meshCount(meshes)}
            {added < meshes && `, ${number(meshes - added)} already there`}
          </dd>
        </div>
      ))}
      {skipped.map(({ path, error }) => (
        <div key={path} class="caution">
          <dt class="clip">{path}</dt>
          <dd>{sentence(error.message)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function SortDialog({ offersFamilies, onClose }: { offersFamilies: boolean; onClose(): void }) {
  // What is sorted is what the user was shown, even if the suggestions change meanwhile.
  const [rows] = useState(shown.value);
  const [rules] = useState((): ReturnType<typeof byFamily> => ({ ...(offersFamilies && byFamily()), ...BY_LABEL }));
  const [rule, setRule] = useState(Object.keys(rules)[0]);
  const [way, setWay] = useState<keyof typeof WAYS>('As links');
  const [done, setDone] = useState<SortReport | 'working'>();
  const meshes = rows.flatMap((row) => {
    const folder = rules[rule](row);
    return folder === undefined ? [] : { id: row.id, folder };
  });
  const request = { meshes, copy: WAYS[way] };
  const plan = useLoaded((signal) => sort({ ...request, dryRun: true }, signal), `${rule} ${way}`);
  const start = () => {
    setDone('working');
    sort(request).then(setDone, (error) => {
      setDone(undefined);
      announceError(error);
    });
  };
  const left = rows.length - meshes.length;
  return (
    <Dialog class="sorting" title="Sort into folders" onClose={onClose}>
      {typeof done === 'object' ? (
        <>
          <p role="status">
            <strong>Added {meshCount(addedIn(done))}</strong> to <code>{done.into}</code>.
          </p>
          <Report report={done} />
        </>
      ) : (
        <>
          <div class="line">
            <Choice<string> title="Folders" table={rules} value={rule} onChange={setRule} />
            <Choice<keyof typeof WAYS> title="Links or copies" table={WAYS} value={way} onChange={setWay} />
          </div>
          <Loaded from={plan} name="the folders">
            {(report) => (
              <>
                <p>
                  The folders go in <code>{report.into}</code>. No file is moved or replaced.
                  {left > 0 && ` ${meshCount(left)} without a label ${left === 1 ? 'is' : 'are'} left out.`}
                </p>
                <Button
                  class="primary"
                  icon="folder"
                  disabled={done === 'working' || addedIn(report) === 0}
                  onClick={start}
                >
                  {request.copy ? 'Copy' : 'Link'} {meshCount(addedIn(report))}
                </Button>
                <Report report={report} />
              </>
            )}
          </Loaded>
        </>
      )}
    </Dialog>
  );
}
