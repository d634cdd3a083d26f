// What stands in a view's place when it is empty, loading or has failed.
import type { ComponentChildren } from 'preact';
import type { Count } from '../../server/wire.js';
import type { Loading } from '../hooks.js';
import { status } from '../state/server.js';
import { number, sentence } from '../text.js';
import { Button } from './button.js';
import { Icon, type IconName } from './icon.js';

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <span class={icon === 'warning' ? 'emblem warning' : 'emblem'}>
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Waiting({ text, count }: { text?: string; count?: Count }) {
  return (
    <div class="state waiting" role="status">
      <span class="spinner" />
      {text && <p>{count?.total ? `${text} ${number(count.done)} of ${number(count.total)}` : text}</p>}
    </div>
  );
}

/** For a view that needs the whole collection. */
export function WaitingForFolder({ text, count }: { text: string; count?: Count }) {
  const indexing = status.value?.collection?.indexing;
  return indexing ? <Waiting text="Reading the folder…" count={indexing} /> : <Waiting text={text} count={count} />;
}

export function Failure({ title, error, retry }: { title: string; error: Error; retry?(): void }) {
  return (
    <Empty icon="warning" title={title}>
      <p role="alert">{sentence(error.message)}</p>
      {retry && <Button onClick={retry}>Try again</Button>}
    </Empty>
  );
}

interface LoadedProps<Value> {
  from: Loading<Value>;
  /** What is loaded, as in "Cannot show the map". */
  name: string;
  waiting?: ComponentChildren;
  children(value: Value): ComponentChildren;
}

export function Loaded<Value>({ from, name, waiting = <Waiting />, children }: LoadedProps<Value>) {
  if (from.error) return <Failure title={`Cannot show ${name}`} error={from.error} retry={from.retry} />;
  return <>{from.value === undefined ? waiting : children(from.value)}</>;
}
