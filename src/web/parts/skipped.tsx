import type { Skipped } from '../../server/wire.js';
import { getJson } from '../api.js';
import { useLoaded } from '../hooks.js';
import { number, sentence } from '../text.js';
import { Dialog } from './dialog.js';
import { Loaded } from './states.js';

const LISTED = 500;

export function SkippedList({ skipped }: { skipped: Skipped[] }) {
  return (
    <ul class="skipped">
      {skipped.slice(0, LISTED).map(({ path, error }) => (
        <li key={path}>
          <strong>{path}</strong>
          {sentence(error.message)}
        </li>
      ))}
      {skipped.length > LISTED && <li>And {number(skipped.length - LISTED)} more.</li>}
    </ul>
  );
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
