import type { Skipped } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { sentence } from '../text.js';
import { Dialog } from './dialog.js';
import { PathList } from './path-list.js';
import { Loaded } from './states.js';

export function SkippedList({ skipped }: { skipped: Skipped[] }) {
  return <PathList lines={skipped.map(({ path, error }) => ({ path, note: sentence(error.message) }))} />;
}

export function SkippedFiles({ onClose }: { onClose(): void }) {
  const list = useLoaded((signal) => getJson<{ skipped: Skipped[] }>('skipped', { signal }), 'skipped');
  return (
    <Dialog title="Files that could not be read" onClose={onClose}>
      <Loaded from={list} name="the list">
        {({ skipped }) => <SkippedList skipped={skipped} />}
      </Loaded>
    </Dialog>
  );
}
