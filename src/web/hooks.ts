import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface Loading<Value> {
  value?: Value;
  error?: Error;
  retry(): void;
}

/** Loads again when `subject` changes, and when `revision` does; the latter keeps the old value meanwhile. */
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

/** Shortcuts, which give way to typing and to a focused button. An open dialog silences those that are not its own. */
export function useKeys(keys: Keys, scope: 'page' | 'dialog' | 'both' = 'page'): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const isTaken = target.matches(
        ['Enter', ' '].includes(event.key) ? 'input, select, button, a' : 'input:not([type=checkbox]), select',
      );
      const place = document.querySelector('dialog[open]') ? 'dialog' : 'page';
      if (!isTaken && (scope === 'both' || scope === place)) press(latest.current, event);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [scope]);
}
