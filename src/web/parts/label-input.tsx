import { useId, useRef, useState } from 'preact/hooks';
import { press, useKeys } from '../hooks.js';
import { kinds } from '../state/rows.js';
import { Dot } from './tag.js';

const MAX_CHARACTERS = 200;
const OFFERED = 6;

/** Gives the keys back to the view that holds `element`. */
export function focusView(element: Element): void {
  const home = element.closest<HTMLElement>('dialog, main');
  (home?.querySelector<HTMLElement>('.grid, .map') ?? home)?.focus({ preventScroll: true });
}

interface LabelInputProps {
  placeholder: string;
  scope?: 'dialog';
  onLabel(label: string): void;
}

/** Takes a label, and offers those in use. The first offer is the one that Enter takes. */
export function LabelInput({ placeholder, scope, onLabel }: LabelInputProps) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  useKeys({ l: () => input.current?.focus() }, scope);

  const typed = text.trim();
  const names = kinds.value.map(({ name }) => name);
  const placeIn = (name: string) => name.toLowerCase().indexOf(typed.toLowerCase());
  const same = names.find((name) => name.toLowerCase() === typed.toLowerCase());
  const others = names.filter((name) => name !== same && placeIn(name) >= 0).sort((a, b) => placeIn(a) - placeIn(b));
  // What was typed comes first, so that "car" never becomes "carpet" unasked.
  const offers = typed === '' ? [] : [same ?? typed, ...others.slice(0, OFFERED)];

  const finish = (label?: string) => {
    setText('');
    setActive(0);
    focusView(input.current as Element);
    if (label) onLabel(label);
  };
  const move = (by: number) => offers.length > 0 && (() => setActive((active + by + offers.length) % offers.length));
  const keys = {
    Enter: () => finish(offers[active]),
    Escape: () => finish(),
    ArrowDown: move(1),
    ArrowUp: move(-1),
    Tab: active === 0 && offers.length > 1 && (() => setActive(1)),
  };
  return (
    <div class="label-input">
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Label"
        aria-expanded={offers.length > 0}
        aria-controls={listId}
        aria-activedescendant={offers.length > 0 ? `${listId}-${active}` : undefined}
        autocomplete="off"
        spellcheck={false}
        maxLength={MAX_CHARACTERS}
        placeholder={placeholder}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={(event) => event.isComposing || press(keys, event)}
      />
      <kbd aria-hidden="true">{typed === '' ? 'L' : '↵'}</kbd>
      <div id={listId} class="offers" role="listbox" aria-label="Labels" hidden={offers.length === 0}>
        {offers.map((name, at) => (
          <div
            key={name}
            id={`${listId}-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            onMouseDown={(event) => {
              event.preventDefault();
              finish(name);
            }}
          >
            {names.includes(name) ? <Dot label={name} /> : <span class="dot new" />}
            <span class="clip">{name}</span>
            {!names.includes(name) && <small>new label</small>}
          </div>
        ))}
      </div>
    </div>
  );
}
