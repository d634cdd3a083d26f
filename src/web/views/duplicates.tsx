import { useEffect, useState } from 'preact/hooks';
import { byteSize } from '../../base/text.js';
import type { DuplicateList, ServedPlan } from '../../server/duplicates-wire.js';
import type { Count } from '../../server/wire.js';
import { call, getWhenReady } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Icon } from '../parts/icon.js';
import { Picture } from '../parts/picture.js';
import { ShortName } from '../parts/short-name.js';
import { SkippedList } from '../parts/skipped.js';
import { Empty, Loaded, WaitingForFolder } from '../parts/states.js';
import { announceError } from '../state/notice.js';
import { remembered } from '../state/remembered.js';
import { rowsById } from '../state/rows.js';
import { shapesRevision, status } from '../state/server.js';
import { counted, fileName, number, sentence } from '../text.js';
import { AnyTwo } from './duplicates/any-two.js';
import { type DuplicateEntry, entriesOf, KINDS } from './duplicates/entries.js';
import { EntrySheet, type KeepChoices } from './duplicates/entry-sheet.js';
import { usePaged } from './duplicates/paging.js';
import { askTidy, Tidying } from './duplicates/tidying.js';

const TITLES = { copies: 'Copies', variants: 'Variants', near: 'Near pairs' };

const chosenEntry = remembered('duplicates.entry', { key: '' });
const kept = remembered<{ ids: string[] }>('duplicates.kept', { ids: [] }, { storage: localStorage });

function setKeep(ids: string[]): void {
  kept.value = { ids };
}

function noteOf({ kind, files, saving }: DuplicateEntry): string {
  return { copies: byteSize(saving), variants: `×${files.length}`, near: '' }[kind];
}

function Section({ title, entries, chosen }: { title: string; entries: DuplicateEntry[]; chosen: DuplicateEntry }) {
  const [listed, more] = usePaged(entries);
  if (entries.length === 0) return null;
  return (
    <>
      <h3>
        {title} · {number(entries.length)}
      </h3>
      {listed.map((entry) => {
        const { key, files } = entry;
        const row = rowsById.value.get(files[0].id);
        return (
          <button
            key={key}
            type="button"
            class="entry"
            aria-pressed={key === chosen.key}
            onClick={() => (chosenEntry.value = { key })}
          >
            {row && <Picture mesh={row} />}
            <span class="clip">
              <ShortName text={fileName(files[0].path)} />
            </span>
            <span>{noteOf(entry)}</span>
          </button>
        );
      })}
      {more}
    </>
  );
}

function Entries({ list, isComplete, choices }: { list: DuplicateList; isComplete: boolean; choices: KeepChoices }) {
  const entries = entriesOf(list);
  const chosen = entries.find(({ key }) => key === chosenEntry.value.key) ?? entries[0];
  if (!chosen)
    return isComplete ? (
      <Empty icon="check" title="No duplicates">
        <p>No mesh is a copy of another or near one, even moved, scaled, mirrored or remeshed.</p>
      </Empty>
    ) : (
      <Empty icon="warning" title="The search is incomplete">
        <p>No copies were found among the meshes that were compared.</p>
      </Empty>
    );
  return (
    <div class="duplicates">
      <nav aria-label="Copies, variants and near pairs">
        {KINDS.map((kind) => (
          <Section
            key={kind}
            title={TITLES[kind]}
            entries={entries.filter((entry) => entry.kind === kind)}
            chosen={chosen}
          />
        ))}
      </nav>
      <EntrySheet key={chosen.key} entry={chosen} choices={choices} />
    </div>
  );
}

function Caveats({ list: { isStale, skipped }, unread }: { list: DuplicateList; unread: number }) {
  return (
    <>
      {isStale && (
        <p class="banner" role="alert">
          Files have changed since this search, and those are left out. Refresh to search again.
        </p>
      )}
      {unread > 0 && <p class="banner">{counted(unread, 'file')} could not be read, and may be copies too.</p>}
      {skipped.length > 0 && (
        <details class="banner">
          <summary>
            {counted(skipped.length, 'mesh', 'meshes')} could not be compared, so copies may be missing. Refresh to try
            again.
          </summary>
          <SkippedList skipped={skipped} />
        </details>
      )}
    </>
  );
}

export function DuplicatesView() {
  const [count, setCount] = useState<Count>();
  const [isComparing, setComparing] = useState(false);
  // A new search clears the list meanwhile. A look at whether it still holds does not.
  const [searches, setSearches] = useState(0);
  const [looks, setLooks] = useState(0);
  useEffect(() => {
    const look = () => setLooks((past) => past + 1);
    addEventListener('focus', look);
    return () => removeEventListener('focus', look);
  }, []);
  const found = useLoaded(
    (stop) => getWhenReady<DuplicateList>('duplicates', stop, setCount),
    `${shapesRevision.value} ${searches}`,
    looks,
  );
  const [list, keep] = [found.value, kept.value.ids];
  const plan = useLoaded(
    async (stop) => list && askTidy<ServedPlan>('plan', { keep }, stop),
    `${list?.checked} ${list?.outdated} ${keep}`,
  );
  const search = () => setSearches((past) => past + 1);
  const unread = status.value?.collection?.skipped ?? 0;
  const planNote = plan.error
    ? `Cannot tidy: ${sentence(plan.error.message)}`
    : !plan.value && 'Checking which files are spare…';
  return (
    <>
      <div class="toolbar duplicate-tools">
        <span class="count">
          {list && (planNote || `Searched at ${new Date(list.checked).toLocaleTimeString([], { timeStyle: 'short' })}`)}
        </span>
        <Button icon="refresh" onClick={() => call('duplicates', { method: 'POST' }).then(search, announceError)}>
          Refresh
        </Button>
        <Button icon="duplicates" onClick={() => setComparing(true)}>
          Compare two…
        </Button>
        {list && (
          <a class="button" href={`/api/duplicates.csv?keep=${keep.join()}`} download>
            <Icon name="download" />
            <span>Export list</span>
          </a>
        )}
        <Tidying plan={plan.value} keep={keep} onMoved={search} />
      </div>
      {list && <Caveats list={list} unread={unread} />}
      <Loaded
        from={found}
        name="the duplicates"
        waiting={<WaitingForFolder text="Looking for copies…" count={count} />}
      >
        {(value) => (
          <Entries
            list={value}
            isComplete={!value.isStale && value.skipped.length + unread === 0}
            choices={{ plan: plan.value, keep, setKeep }}
          />
        )}
      </Loaded>
      {isComparing && <AnyTwo onClose={() => setComparing(false)} />}
    </>
  );
}
