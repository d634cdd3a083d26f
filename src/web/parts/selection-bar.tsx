import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeys } from '../hooks.js';
import { select, selected, shown } from '../state/filter.js';
import { accept, acceptable, setLabel } from '../state/labelling.js';
import type { Row } from '../state/rows.js';
import { number } from '../text.js';
import { Button } from './button.js';
import { LabelInput } from './label-input.js';

/** Acts on the selection. Without one, its keys act on `fallback`. */
export function SelectionBar({ fallback }: { fallback?: Row }) {
  const targets = selected.value.length > 0 || !fallback ? selected.value : [fallback];
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (isTyping.current) document.querySelector<HTMLElement>('.selection-bar input')?.focus();
    isTyping.current = false;
  });
  const act = (action: () => void) => () => {
    action();
    select([]);
  };
  const acceptAll = act(() => accept(targets));
  const clearAll = act(() => setLabel(targets, null));
  useKeys({
    a: acceptAll,
    Delete: clearAll,
    Backspace: clearAll,
    'Ctrl+a': () => select(shown.value),
    Escape: selected.value.length > 0 && (() => select([])),
    l:
      selected.value.length === 0 &&
      (() => {
        isTyping.current = targets.length > 0;
        select(targets);
      }),
  });
  if (selected.value.length === 0) return null;
  const suggested = acceptable(targets).length;
  return (
    <div class="selection-bar" role="toolbar" aria-label="Selection">
      <strong>{number(targets.length)} selected</strong>
      <LabelInput placeholder="Label them as…" onLabel={(label) => act(() => setLabel(targets, label))()} />
      {suggested > 0 && (
        <Button class="primary" shortcut="A" onClick={acceptAll}>
          Accept {number(suggested)}
        </Button>
      )}
      {targets.some(({ label }) => label !== null) && <Button onClick={clearAll}>Clear labels</Button>}
      <Button icon="close" title="Deselect" onClick={() => select([])} />
    </div>
  );
}
