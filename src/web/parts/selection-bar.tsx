import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeys, useTyping } from '../hooks.js';
import { draftOf, setDraft } from '../state/drafts.js';
import { select, selected, shown } from '../state/filter.js';
import { accept, acceptable, setLabel } from '../state/labelling.js';
import type { Row } from '../state/rows.js';
import { number } from '../text.js';
import { Button } from './button.js';
import { LabelInput, offersFor } from './label-input.js';

/** Acts on the selection. Without one, its keys act on `fallback`. */
export function SelectionBar({ fallback }: { fallback?: Row }) {
  const targets = selected.value.length > 0 || !fallback ? selected.value : [fallback];
  const { id = '' } = targets.find((row) => draftOf(row.id) !== '') ?? targets[0] ?? {};
  const [typed] = offersFor(draftOf(id));
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (isTyping.current) document.querySelector<HTMLElement>('.selection-bar input')?.focus();
    isTyping.current = false;
  });
  const act = (action: () => void) => () => {
    action();
    setDraft(id, '');
    select([]);
  };
  const acceptAll = act(() => (typed ? setLabel(targets, typed.label) : accept(targets)));
  const clearAll = act(() => setLabel(targets, null));
  useKeys({
    'Ctrl+Enter': acceptAll,
    Delete: !typed && clearAll,
    Backspace: !typed && clearAll,
    'Ctrl+a': () => select(shown.value),
    Escape: selected.value.length > 0 && (() => select([])),
  });
  // There is no field yet for the first key to go to.
  useTyping((event) => {
    if (selected.value.length > 0 || !fallback || event.key.length > 1) return;
    event.preventDefault();
    isTyping.current = true;
    setDraft(id, draftOf(id) + event.key);
    select(targets);
  });
  if (selected.value.length === 0) return null;
  const suggested = acceptable(targets).length;
  return (
    <div class="selection-bar" role="toolbar" aria-label="Selection">
      <strong>{number(targets.length)} selected</strong>
      <LabelInput id={id} placeholder="Type their label…" onLabel={(label) => act(() => setLabel(targets, label))()} />
      {suggested > 0 && (
        <Button class="primary" shortcut={typed ? undefined : 'Ctrl ↵'} isSingle onClick={acceptAll}>
          Accept {typed ? `“${typed.label}”` : number(suggested)}
        </Button>
      )}
      {targets.some(({ label }) => label !== null) && (
        <Button isSingle onClick={clearAll}>
          Clear labels
        </Button>
      )}
      <Button icon="close" title="Deselect" onClick={() => select([])} />
    </div>
  );
}
