// Renames a label, merges it into another, or takes it off every mesh. Suggestions are left alone.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { press } from '../hooks.js';
import { renameLabel } from '../state/labelling.js';
import { kinds, spelling } from '../state/rows.js';
import { meshCount } from '../text.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { MAX_LABEL_CHARACTERS } from './label-input.js';

export function LabelEditor({ label, onClose }: { label: string; onClose(): void }) {
  const [text, setText] = useState(label);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const typed = text.trim();
  const existing = spelling(typed);
  const other = existing === label ? undefined : existing;
  const count = kinds.value.find(({ name }) => name === label)?.labelled ?? 0;
  const isChanged = typed !== '' && typed !== label;
  const finish = (name: string | null) => () => {
    renameLabel(label, name);
    onClose();
  };
  const rename = finish(other ?? typed);
  return (
    <Dialog class="small" title={`The label “${label}”`} onClose={onClose}>
      <div class="label-editor">
        <input
          ref={input}
          type="text"
          aria-label="New name"
          list="labels-in-use"
          autocomplete="off"
          maxLength={MAX_LABEL_CHARACTERS}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.isComposing || press({ Enter: isChanged && rename }, event)}
        />
        <datalist id="labels-in-use">
          {kinds.value.map(({ name }) => name !== label && <option key={name} value={name} />)}
        </datalist>
        <p class="quiet">
          This changes the {meshCount(count)} with this label, and accepts no suggestion. Give another label's name to
          merge the two.
        </p>
        <div class="line">
          <Button class="primary" disabled={!isChanged} onClick={rename}>
            {other === undefined ? 'Rename' : `Merge into “${other}”`}
          </Button>
          <Button onClick={finish(null)}>Delete the label</Button>
        </div>
      </div>
    </Dialog>
  );
}
