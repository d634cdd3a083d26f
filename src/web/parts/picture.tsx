import { useEffect, useState } from 'preact/hooks';
import type { Listed } from '../../server/wire.js';
import { pictureUrl } from '../api.js';
import { outage } from '../state/server.js';
import { Icon } from './icon.js';

/** A browser has six connections. Pictures may take seconds, so two are left for saving labels. */
const AT_ONCE = 4;

const loaded = new Set<string>();
/** A picture that scrolls out of sight leaves this before its turn. */
const waiting = new Set<{ url: string; finish(isSound: boolean): void }>();
let loading = 0;

function loadNext(): void {
  const [next] = waiting;
  if (!next || loading >= AT_ONCE) return;
  waiting.delete(next);
  loading++;
  const image = new Image();
  image.onload = image.onerror = (event) => {
    const isSound = (event as Event).type === 'load';
    if (isSound) loaded.add(next.url);
    loading--;
    next.finish(isSound);
    loadNext();
  };
  image.src = next.url;
}

export function Picture({ mesh }: { mesh: Pick<Listed, 'id' | 'version'> }) {
  const url = pictureUrl(mesh);
  const [outcome, setOutcome] = useState<{ url: string; isSound: boolean }>();
  const isOffline = outage.value !== undefined;
  useEffect(() => {
    if (loaded.has(url) || isOffline) return;
    const request = { url, finish: (isSound: boolean) => setOutcome({ url, isSound }) };
    waiting.add(request);
    loadNext();
    return () => void waiting.delete(request);
  }, [url, isOffline]);
  if (loaded.has(url)) return <img class="picture" src={url} alt="" draggable={false} decoding="async" />;
  return <span class="picture absent">{outcome?.url === url && <Icon name="warning" />}</span>;
}
