import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LabelOrigin } from '../../server/wire.js';
import { press, useTyping } from '../hooks.js';
import { draftOf, setDraft } from '../state/drafts.js';
import { kinds, spelling } from '../state/rows.js';
import { Dot } from './tag.js';

export const MAX_LABEL_CHARACTERS = 200;
const OFFERED = 6;

/** Gives the keys back to the view that holds `element`. */
export function focusView(element: Element): void {
  const home = element.closest<HTMLElement>('dialog, main');
  (home?.querySelector<HTMLElement>('.grid, .map') ?? home)?.focus({ preventScroll: true });
}

interface LabelInputProps {
  /** The mesh that a half-typed label stays with. */
  id: string;
  placeholder: string;
  scope?: 'dialog';
  /** The labels that a number stands for, or `loading` until they are shown. */
  ranked?: string[] | 'loading';
  onLabel(label: string, origin: LabelOrigin): void;
}

interface Offer {
  label: string;
  origin: LabelOrigin;
  note?: string;
}

/** What was typed comes first, so that "car" never becomes "carpet" unasked. */
export function offersFor(text: string, ranked: LabelInputProps['ranked'] = []): Offer[] {
  const typed = text.trim();
  const names = kinds.value.map(({ name }) => name);
  const isChoice = /^[1-9]$/.test(typed) && !names.some((name) => /^\d+$/.test(name));
  if (typed === '' || (isChoice && ranked === 'loading')) return [];
  const chosen = isChoice && ranked !== 'loading' ? ranked[Number(typed) - 1] : undefined;
  const same = spelling(typed);
  const placeIn = (name: string) => name.toLowerCase().indexOf(typed.toLowerCase());
  const others = names.filter((name) => name !== same && placeIn(name) >= 0).sort((a, b) => placeIn(a) - placeIn(b));
  return [
    ...(chosen === undefined ? [] : [{ label: chosen, origin: 'accepted', note: `choice ${typed}` } as const]),
    { label: same ?? typed, origin: 'typed', note: same === undefined ? 'new label' : undefined },
    ...others.slice(0, OFFERED).map((label) => ({ label, origin: 'typed' }) as const),
  ];
}

/** Takes a label, and offers those in use. Typing anywhere in its scope comes here. */
export function LabelInput({ id, placeholder, scope, ranked, onLabel }: LabelInputProps) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [active, setActive] = useState(0);
  useTyping(() => input.current?.focus(), scope);
  useLayoutEffect(() => setActive(0), [id]);
  const text = draftOf(id);
  const offers = offersFor(text, ranked);

  const finish = (offer?: Offer) => {
    setDraft(id, '');
    setActive(0);
    focusView(input.current as Element);
    if (offer) onLabel(offer.label, offer.origin);
  };
  // A number waits for the choices that it stands for.
  const submit = () => (offers.length > 0 || text.trim() === '') && finish(offers[active]);
  const move = (by: number) => offers.length > 0 && (() => setActive((active + by + offers.length) % offers.length));
  const keys = { Enter: submit, 'Ctrl+Enter': submit, Escape: () => finish(), ArrowDown: move(1), ArrowUp: move(-1) };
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
        maxLength={MAX_LABEL_CHARACTERS}
        placeholder={placeholder}
        value={text}
        onInput={(event) => {
          setDraft(id, event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={(event) => event.isComposing || press(keys, event)}
      />
      {offers.length > 0 && (
        <button type="button" class="submit" title="Save the label" onClick={submit}>
          <kbd aria-hidden="true">↵</kbd>
        </button>
      )}
      <div id={listId} class="offers" role="listbox" aria-label="Labels" hidden={offers.length === 0}>
        {offers.map((offer, at) => (
          <div
            key={`${offer.origin} ${offer.label}`}
            id={`${listId}-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            onMouseDown={(event) => {
              event.preventDefault();
              finish(offer);
            }}
          >
            {offer.note === 'new label' ? <span class="dot new" /> : <Dot label={offer.label} />}
            <span class="clip">{offer.label}</span>
            {offer.note && <small>{offer.note}</small>}
          </div>
        ))}
      </div>
    </div>
  );
}
