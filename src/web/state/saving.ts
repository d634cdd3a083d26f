// A label shows at once, and waits here until the library has it.
import { signal } from '@preact/signals';
import type { LabelChange } from '../../server/wire.js';
import { type ApiError, call } from '../api.js';
import { announceError } from './notice.js';
import { isIndexing, meshes, sync } from './server.js';

const RETRY_MILLISECONDS = 1500;

export const unsaved = signal(new Map<string, string | null>());
/** Why saving last failed, while it is being tried again. */
export const saveProblem = signal<Error | undefined>(undefined);
let saving: Promise<void> | undefined;

function settle(changes: LabelChange[]): void {
  const left = new Map(unsaved.value);
  for (const { id, label } of changes) if (left.get(id) === label) left.delete(id);
  unsaved.value = left;
  saveProblem.value = undefined;
}

async function send(labels: LabelChange[]): Promise<void> {
  const error = await call('labels', { method: 'PUT', body: JSON.stringify({ labels }) }).then(
    () => undefined,
    (failure: ApiError) => failure,
  );
  await sync();
  if (!error) return settle(labels);
  // A server that has just started again may not have come to these meshes yet.
  const isFinal = error.status === 400 || (error.status === 404 && !isIndexing.value);
  if (isFinal) {
    const gone = labels.filter(({ id }) => !meshes.value.has(id));
    announceError(new Error(`not saved: ${error.message}`));
    return settle(gone.length > 0 ? gone : labels);
  }
  saveProblem.value = error;
  await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
}

async function sendAll(): Promise<void> {
  while (unsaved.value.size > 0) await send([...unsaved.value].map(([id, label]) => ({ id, label })));
  saving = undefined;
}

export function save(changes: LabelChange[]): void {
  unsaved.value = new Map([...unsaved.value, ...changes.map(({ id, label }) => [id, label] as const)]);
  if (changes.length > 0) saving ??= sendAll();
}

export async function allSaved(): Promise<void> {
  if (saveProblem.value) throw saveProblem.value;
  await saving;
}

addEventListener('beforeunload', (event) => unsaved.value.size > 0 && event.preventDefault());
