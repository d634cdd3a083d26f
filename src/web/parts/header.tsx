import { useState } from 'preact/hooks';
import { call } from '../api.js';
import { useKeys } from '../hooks.js';
import { announceError } from '../state/notice.js';
import { addressOf, VIEWS, view } from '../state/route.js';
import { labelledCount } from '../state/rows.js';
import { allSaved, busyCount, lost } from '../state/saving.js';
import { outage, status } from '../state/server.js';
import { isHistoryOpen } from '../state/steps.js';
import { isDark, toggleTheme } from '../state/theme.js';
import { number } from '../text.js';
import { Button } from './button.js';
import { Icon } from './icon.js';
import { Shortcuts } from './shortcuts.js';

/** Fetched first, so that a failure is told and not saved as a file. */
async function download(path: string, name: string): Promise<void> {
  document.getElementById('exports')?.hidePopover();
  await allSaved();
  const href = URL.createObjectURL(await (await call(path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

function Exports({ name }: { name: string }) {
  const start = (path: string, file: string) => () => download(path, file).catch(announceError);
  return (
    <>
      <Button class="shrinking" icon="download" title="Export" popoverTarget="exports">
        Export
      </Button>
      <div id="exports" class="menu" popover="auto">
        <button type="button" disabled={labelledCount.value === 0} onClick={start('labels.csv', `${name}-labels.csv`)}>
          Labels as CSV
          <small>For a spreadsheet, or meshkind train --labels</small>
        </button>
        <button type="button" disabled={!status.value?.model} onClick={start('model', `${name}.meshkind`)}>
          Model
          <small>{status.value?.model ? 'For meshkind classify' : 'Label two kinds first'}</small>
        </button>
      </div>
    </>
  );
}

function Activity() {
  const { indexing, learning } = status.value?.collection ?? {};
  const reading = indexing?.total ? `Reading ${number(indexing.done)} of ${number(indexing.total)}` : 'Reading…';
  const busy = busyCount.value > 0 ? 'Saving…' : indexing ? reading : learning && 'Learning…';
  if (outage.value || lost.value.length > 0 || (!busy && labelledCount.value === 0)) return null;
  return (
    <span class="activity">
      {busy ? <span class="spinner" /> : <Icon name="check" />}
      <span>{busy || 'Saved'}</span>
      {indexing && <progress aria-label="Files read" value={indexing.done} max={indexing.total || 1} />}
    </span>
  );
}

export function Header() {
  const [showsKeys, setShowsKeys] = useState(false);
  const { collection, model } = status.value ?? {};
  useKeys({ '?': () => setShowsKeys(true) });
  return (
    <header class="header">
      <h1>
        <img src="/icon.svg" alt="" />
        <span class="brand">meshkind</span>
        <span class="clip">{collection?.name ?? model?.file}</span>
      </h1>
      {collection && (
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={addressOf(name)} aria-current={name === view.value ? 'page' : undefined}>
              <Icon name={name} />
              <span>{name[0].toUpperCase() + name.slice(1)}</span>
            </a>
          ))}
        </nav>
      )}
      <div class="actions">
        <Activity />
        {collection && <Button icon="history" title="History" onClick={() => (isHistoryOpen.value = true)} />}
        {collection && <Exports name={collection.name} />}
        {collection && (
          <Button class="wide-only" icon="keyboard" title="Keyboard shortcuts" onClick={() => setShowsKeys(true)} />
        )}
        <Button icon={isDark.value ? 'sun' : 'moon'} title="Light or dark" onClick={toggleTheme} />
      </div>
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </header>
  );
}
