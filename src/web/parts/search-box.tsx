// The box for words, and the sizes beside it.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SearchMatches } from '../../server/search-wire.js';
import { getJson } from '../api.js';
import { press, useKeys, useLoaded } from '../hooks.js';
import { filter, lookAlikes, setFilter, wordsOf } from '../state/filter.js';
import { finding, isFinding } from '../state/finding.js';
import { shapesRevision } from '../state/server.js';
import { meshCount, sentence } from '../text.js';
import { Button } from './button.js';
import { Icon } from './icon.js';
import { focusView } from './label-input.js';

/** The server is asked once the typing pauses for this long. */
const PAUSE_MILLISECONDS = 150;

function useFinding() {
  const { least, most } = filter.value;
  const words = wordsOf(filter.value);
  const query = words || least || most ? `${new URLSearchParams({ words, least, most })}` : undefined;
  const find = async (signal: AbortSignal) => {
    if (!query) return undefined;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    signal.throwIfAborted();
    return { ...(await getJson<SearchMatches>(`find?${query}`, { signal })), words };
  };
  const { value, error, retry } = useLoaded(find, query, shapesRevision.value);
  useLayoutEffect(() => {
    if (value || error || !query) finding.value = value;
    isFinding.value = Boolean(query && !value && !error);
  }, [query, value, error]);
  return { error, retry };
}

/** It goes under the toolbar, and keeps the server's answer up to date. */
export function SearchNote() {
  const { error, retry } = useFinding();
  const { showsAlike } = filter.value;
  const count = lookAlikes.value.size;
  if (error)
    return (
      <div class="hint" role="alert">
        <p>Only file names are searched, at any size. {sentence(error.message)}</p>
        <Button onClick={retry}>Try again</Button>
      </div>
    );
  if (count === 0) return null;
  return (
    <div class="hint">
      <p>
        <strong>
          {meshCount(count)} without these words {count === 1 ? 'looks' : 'look'} like those that have them.
        </strong>
      </p>
      <Button onClick={() => setFilter({ showsAlike: !showsAlike })}>{showsAlike ? 'Hide' : 'Show'} look-alikes</Button>
    </div>
  );
}

function SizeInput({ bound, title }: { bound: 'least' | 'most'; title: string }) {
  return (
    <input
      type="number"
      min="0"
      step="any"
      aria-label={`Longest side, at ${bound}, in millimetres`}
      placeholder={title}
      value={filter.value[bound]}
      onInput={(event) => setFilter({ [bound]: event.currentTarget.value })}
    />
  );
}

export function SearchBox() {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.focus() });
  const { text } = filter.value;
  const leave = () => focusView(input.current as Element);
  return (
    <>
      <label class="search">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search by words"
          value={text}
          onInput={(event) => setFilter({ text: event.currentTarget.value })}
          onKeyDown={(event) => press({ Enter: leave, ArrowDown: leave, Escape: text === '' && leave }, event)}
        />
      </label>
      <span class="sizes" title="The longest side, in millimetres">
        <SizeInput bound="least" title="From" />
        <SizeInput bound="most" title="To" />
        mm
      </span>
    </>
  );
}
