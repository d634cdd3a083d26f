// A label shows at once, and waits here until the library has it.
import { computed, signal } from '@preact/signals';
import type { LabelChange } from '../../server/wire.js';
import { type ApiError, call } from '../api.js';
import { announceError } from './notice.js';
import { isIndexing, meshes, sync } from './server.js';

const RETRY_MILLISECONDS = 1500;

/** Each action is saved by itself, so that it is one change in the library's history. */
const waiting = signal<LabelChange[][]>([]);
export const unsaved = computed(() => new Map(waiting.value.flat().map(({ id, label }) => [id, label])));
/** Why saving last failed, while it is being tried again. */
export const saveProblem = signal<Error | undefined>(undefined);
/** The action that is on its way, which can no longer be withdrawn. */
let sent: LabelChange[] | undefined;
/** How many saves and undos have yet to end. */
export const busyCount = signal(0);
let turn: Promise<unknown> = Promise.resolve();

function settle(action: LabelChange[]): void {
  waiting.value = waiting.value.filter((each) => each !== action);
  saveProblem.value = undefined;
}

async function send(action: LabelChange[]): Promise<void> {
  // A server that has just started again may not have come to these meshes yet.
  const labels = isIndexing.value ? action : action.filter(({ id }) => meshes.value.has(id));
  sent = action;
  const error = await call('labels', { method: 'PUT', body: JSON.stringify({ labels }) }).then(
    () => undefined,
    (failure: ApiError) => failure,
  );
  await sync();
  sent = undefined;
  const isFinal =
    error?.status === 400 ||
    (error?.status === 404 && !isIndexing.value && labels.every(({ id }) => meshes.value.has(id)));
  if (isFinal) announceError(new Error(`not saved: ${error.message}`));
  else if (!error && labels.length < action.length) announceError(new Error('not saved: a mesh has left the folder'));
  if (!error || isFinal) return settle(action);
  saveProblem.value = error;
  await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
}

/** Does `work` once the actions before it are saved, and before those after it. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  busyCount.value++;
  const result = turn.then(work).finally(() => busyCount.value--);
  turn = result.catch(() => {});
  return result;
}

export function save(action: LabelChange[]): void {
  waiting.value = [...waiting.value, action];
  void inTurn(async () => {
    while (waiting.value.includes(action)) await send(action);
  });
}

/** Drops the last action and gives it, if it has not been sent. */
export function withdrawLast(): LabelChange[] | undefined {
  const action = waiting.value.at(-1);
  if (!action || action === sent) return undefined;
  settle(action);
  return action;
}

export async function allSaved(): Promise<void> {
  if (saveProblem.value) throw saveProblem.value;
  await turn;
}

addEventListener('beforeunload', (event) => unsaved.value.size > 0 && event.preventDefault());
