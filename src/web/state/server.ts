// The page's copy of what the server knows.
import { batch, computed, signal } from '@preact/signals';
import type { Listed, MeshList, Status, Suggestion } from '../../server/wire.js';
import { getJson } from '../api.js';

/** Polling holds no connection open, and a browser has only six for all its tabs. */
const POLL_MILLISECONDS = { learning: 50, indexing: 150, idle: 2000 };
/** A server that is paused still takes connections, and so never fails a request. */
const FROZEN_MILLISECONDS = 6000;
const FROZEN = new Error('the server has stopped responding; it may be paused in its terminal, or overloaded');
const byName = new Intl.Collator('en', { numeric: true }).compare;

export const status = signal<Status | undefined>(undefined);
/** Why the server was last not reached. */
export const outage = signal<Error | undefined>(undefined);
/** In order of path. */
export const meshes = signal(new Map<string, Listed>());
/** The most informative first. */
export const suggestions = signal(new Map<string, Suggestion>());
export const shapesRevision = computed(() => status.value?.collection?.revisions.shapes);
export const modelRevision = computed(() => status.value?.collection?.revisions.suggestions);
export const isIndexing = computed(() => Boolean(status.value?.collection?.indexing));
/** Whether the server answers and its folder is there. */
export const isAvailable = computed(() => !outage.value && !status.value?.collection?.isMissing);
/** Tells apart the folders that one address has served. */
export const folderKey = computed(() => `${status.value?.collection?.library} ${status.value?.collection?.name}`);

const revisions = { meshes: 0, suggestions: 0 };
let syncing = Promise.resolve();
let wake = () => {};

function merged({ complete, meshes: changed }: MeshList): Map<string, Listed> {
  const all = new Map(complete ? [] : meshes.value);
  const known = all.size;
  for (const mesh of changed) all.set(mesh.id, mesh);
  return all.size === known ? all : new Map([...all].sort(([, a], [, b]) => byName(a.path, b.path)));
}

async function fetchChanges(): Promise<void> {
  const alarm = setTimeout(() => (outage.value = FROZEN), FROZEN_MILLISECONDS);
  const latest = await getJson<Status>('status').finally(() => clearTimeout(alarm));
  const wanted = latest.collection?.revisions ?? revisions;
  const [list, guesses] = await Promise.all([
    wanted.meshes !== revisions.meshes && getJson<MeshList>(`meshes?since=${revisions.meshes}`),
    wanted.suggestions !== revisions.suggestions &&
      getJson<{ revision: number; suggestions: Suggestion[] }>('suggestions'),
  ]);
  batch(() => {
    if (list) [meshes.value, revisions.meshes] = [merged(list), list.revision];
    if (guesses) {
      suggestions.value = new Map(guesses.suggestions.map((suggestion) => [suggestion.id, suggestion]));
      revisions.suggestions = guesses.revision;
    }
    if (JSON.stringify(latest) !== JSON.stringify(status.value)) status.value = latest;
    outage.value = undefined;
  });
}

function fetchInTurn(): Promise<void> {
  syncing = syncing.then(fetchChanges).catch((error) => {
    outage.value = error;
  });
  return syncing;
}

/** Catches up now, after an action that changed the server. */
export async function sync(): Promise<void> {
  await fetchInTurn();
  wake();
}

function activity(): keyof typeof POLL_MILLISECONDS {
  if (outage.value) return 'idle';
  if (isIndexing.value) return 'indexing';
  return status.value?.collection?.learning ? 'learning' : 'idle';
}

export async function keepInStep(): Promise<never> {
  for (;;) {
    await fetchInTurn();
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, POLL_MILLISECONDS[activity()]);
    });
  }
}
