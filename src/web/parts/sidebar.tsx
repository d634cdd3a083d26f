import { useState } from 'preact/hooks';
import { call } from '../api.js';
import { type Filter, filter, GROUPS, isSidebarOpen, setFilter } from '../state/filter.js';
import { labelByFolders } from '../state/labelling.js';
import { announceError } from '../state/notice.js';
import { kinds, rows } from '../state/rows.js';
import { isIndexing, status, sync } from '../state/server.js';
import { counted, meshCount, number, percent } from '../text.js';
import { Button } from './button.js';
import { FolderDifferences } from './folder-differences.js';
import { LabelEditor } from './label-editor.js';
import { ReadingReport, summaryOf } from './reading-report.js';
import { SkippedFiles } from './skipped.js';
import { Dot } from './tag.js';

/** On fewer labels, the accuracy is mostly chance. */
const LEAST_FOR_ACCURACY = 20;

export function readAgain(): void {
  call('index', { method: 'POST' }).then(sync, announceError);
}

function close(): void {
  isSidebarOpen.value = false;
}

function ModelNote() {
  const model = status.value?.model;
  if (!model) return kinds.value.length < 2 ? <p>Suggestions start once two kinds have a label.</p> : null;
  if (model.file) return <p>Suggestions come from {model.file}.</p>;
  const accuracy = model.meshes >= LEAST_FOR_ACCURACY ? model.heldOutAccuracy : null;
  return (
    <p>
      Learned from {meshCount(model.meshes)}.
      {accuracy !== null && ` On meshes held back from it, ${percent(accuracy)} right.`}
    </p>
  );
}

export function Sidebar() {
  const [showsSkipped, setShowsSkipped] = useState(false);
  const [showsReport, setShowsReport] = useState(false);
  const [edited, setEdited] = useState<string>();
  const { report, meshes } = status.value?.collection ?? {};
  const summary = report && summaryOf(report, meshes);
  const { group, kind } = filter.value;
  const skipped = status.value?.collection?.skipped ?? 0;
  const groups = (Object.keys(GROUPS) as Filter['group'][])
    .map((name) => ({ name, count: rows.value.filter(GROUPS[name]).length }))
    .filter(({ name, count }) => name !== 'Unlike the labels' || count > 0 || name === group);
  return (
    <aside class={isSidebarOpen.value ? 'sidebar shown' : 'sidebar'} aria-label="Labels">
      <Button class="narrow-only" icon="close" title="Close" onClick={close} />
      {groups.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          class="entry"
          aria-pressed={name === group}
          onClick={() => setFilter({ group: name, ...(name === group && { kind: undefined }) })}
        >
          <span class="clip">{name}</span>
          <span>{number(count)}</span>
        </button>
      ))}
      <h2>Labels {kinds.value.some(({ suggested }) => suggested > 0) && <small>given + suggested</small>}</h2>
      <div class="kinds">
        {kinds.value.map(({ name, labelled, suggested }) => (
          <div key={name} class="kind">
            <button
              type="button"
              class="entry"
              aria-pressed={name === kind}
              onClick={() => setFilter({ kind: name === kind ? undefined : name })}
            >
              <Dot label={name} />
              <span class="clip" title={name}>
                {name}
              </span>
              <span>
                {number(labelled)}
                {suggested > 0 && <small> + {number(suggested)}</small>}
              </span>
            </button>
            {labelled > 0 && (
              <Button icon="edit" title={`Rename, merge or delete ${name}`} onClick={() => setEdited(name)} />
            )}
          </div>
        ))}
        <ModelNote />
      </div>
      {skipped > 0 && (
        <Button class="plain caution" icon="warning" onClick={() => setShowsSkipped(true)}>
          {counted(skipped, 'unreadable file')}
        </Button>
      )}
      <FolderDifferences />
      {summary && (
        <Button
          class={report.unplaced > 0 ? 'plain caution' : 'plain'}
          icon={report.unplaced > 0 ? 'warning' : 'check'}
          onClick={() => setShowsReport(true)}
        >
          {summary}
        </Button>
      )}
      {rows.value.some(({ path }) => path.includes('/')) && (
        <Button class="plain" icon="folder" disabled={isIndexing.value} onClick={labelByFolders}>
          Label by folder names
        </Button>
      )}
      <Button class="plain" icon="refresh" disabled={isIndexing.value} onClick={readAgain}>
        Read the folder again
      </Button>
      {showsSkipped && <SkippedFiles onClose={() => setShowsSkipped(false)} />}
      {showsReport && <ReadingReport onClose={() => setShowsReport(false)} />}
      {edited !== undefined && <LabelEditor label={edited} onClose={() => setEdited(undefined)} />}
    </aside>
  );
}
