import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isAvailable } from './state/server.js';

export interface Loading<Value> {
  value?: Value;
  error?: Error;
  retry(): void;
}

/**
 * Loads again when `subject` changes, and when `revision` does; the latter keeps the old value meanwhile. What has failed
 * is tried again once the server or the folder is back.
 */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  subject: unknown,
  revision?: unknown,
): Loading<Value> {
  const [state, setState] = useState<{ subject?: unknown; value?: Value; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    load(stop.signal).then(
      (value) => stop.signal.aborted || setState({ subject, value }),
      (error) => stop.signal.aborted || setState({ subject, error }),
    );
    return () => stop.abort();
  }, [subject, revision, attempt]);
  const retry = () => {
    setState({});
    setAttempt(attempt + 1);
  };
  const wasAvailable = useRef(true);
  useEffect(() => {
    if (isAvailable.value && !wasAvailable.current && state.error) retry();
    wasAvailable.current = isAvailable.value;
  }, [isAvailable.value]);
  return { ...(state.subject === subject && state), retry };
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height }),
    );
    watcher.observe(element.current as HTMLElement);
    return () => watcher.disconnect();
  }, [element]);
  return size;
}

export type Keys = Record<string, ((event: KeyboardEvent) => unknown) | undefined | false>;

/** Runs the action for a key, named as `a`, `Enter` or `Ctrl+z`. Command counts as Ctrl. */
export function press(keys: Keys, event: KeyboardEvent): void {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = keys[event.ctrlKey || event.metaKey ? `Ctrl+${key}` : key];
  if (!action || event.altKey || event.defaultPrevented) return;
  event.preventDefault();
  action(event);
}

type Scope = 'page' | 'dialog' | 'both';

const FIELDS = 'input:not([type=checkbox]), select, textarea';

/** An open dialog silences the listeners that are not its own. */
function useKeyListener(listener: (event: KeyboardEvent, target: HTMLElement) => void, scope: Scope): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const place = document.querySelector('dialog[open]') ? 'dialog' : 'page';
      if (scope === 'both' || scope === place) latest.current(event, event.target as HTMLElement);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [scope]);
}

/** Whether a key may be the first of a label. Accents and input methods start with keys that have only a name. */
function startsText({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  // AltGr is Ctrl and Alt together.
  return !metaKey && (!ctrlKey || altKey) && /^([^\s/?]|Dead|Process)$/u.test(key);
}

/** Shortcuts, which give way to a field and to a focused button. None is a letter or a digit, so typing is always safe. */
export function useKeys(keys: Keys, scope: Scope = 'page'): void {
  useKeyListener((event, target) => {
    const pressesButton = ['Enter', ' '].includes(event.key) && !event.ctrlKey && !event.metaKey;
    const isLetter = startsText(event) && /^[\p{L}\d]$/u.test(event.key);
    if (!isLetter && !target.matches(pressesButton ? `${FIELDS}, input, button, a` : FIELDS)) press(keys, event);
  }, scope);
}

/** Calls `onStart` for text that is typed outside every field. If that focuses one, the key goes into it. */
export function useTyping(onStart: (event: KeyboardEvent) => void, scope: Scope = 'page'): void {
  useKeyListener((event, target) => {
    if (startsText(event) && !event.defaultPrevented && !target.matches('input:not([type=checkbox]), textarea'))
      onStart(event);
  }, scope);
}
