// A label shows at once, and waits here until the library has it.
import { computed, signal } from '@preact/signals';
import type { LabelChange, Listed } from '../../server/wire.js';
import { type ApiError, call } from '../api.js';
import { fileName } from '../text.js';
import { isIndexing, meshes, sync } from './server.js';

/** The labels of one action. They are saved together, as one change in the library's history. */
export interface Action {
  labels: LabelChange[];
  /** The meshes as they were when the labels were given, until those are saved. */
  seen: Map<string, Listed>;
  /** Its number in the history, once it is saved. */
  change?: number;
}

const RETRY_MILLISECONDS = 1500;

const waiting = signal<Action[]>([]);
export const unsaved = computed(
  () => new Map(waiting.value.flatMap(({ labels }) => labels.map((change) => [change.id, change]))),
);
/** Why saving last failed, while it is being tried again. */
export const saveProblem = signal<Error | undefined>(undefined);
/** Labels that will never be saved. They stay on show until the user dismisses them. */
export const lost = signal<{ path: string; label: string | null; reason: string }[]>([]);
/** How many saves and undos have yet to end. */
export const busyCount = signal(0);
/** The action that is on its way, which can no longer be withdrawn. */
let sent: Action | undefined;
let turn: Promise<unknown> = Promise.resolve();

function settle(action: Action): void {
  waiting.value = waiting.value.filter((each) => each !== action);
  saveProblem.value = undefined;
}

function giveUp({ seen }: Action, labels: LabelChange[], reason: string): void {
  lost.value = [...lost.value, ...labels.map(({ id, label }) => ({ path: seen.get(id)?.path ?? id, label, reason }))];
}

/** A file that was moved before its label was saved is the one new mesh with its content, or with that and its name. */
function followMoves(action: Action): void {
  const gone = action.labels.filter(({ id }) => !meshes.value.has(id));
  if (gone.length === 0) return;
  const arrivals = new Map<string, Listed[]>();
  for (const mesh of meshes.value.values())
    if (!action.seen.has(mesh.id)) arrivals.set(mesh.version, [...(arrivals.get(mesh.version) ?? []), mesh]);
  const successorOf = ({ path, version }: Listed) => {
    const alike = arrivals.get(version) ?? [];
    const namesakes = alike.length > 1 ? alike.filter((mesh) => fileName(mesh.path) === fileName(path)) : alike;
    return namesakes.length === 1 ? namesakes[0] : undefined;
  };
  const successors = new Map(gone.map(({ id }) => [id, successorOf(action.seen.get(id) as Listed)]));
  const unfound = gone.filter(({ id }) => !successors.get(id));
  giveUp(action, unfound, 'its file has left the folder');
  action.labels = action.labels.flatMap((label) => {
    const id = successors.has(label.id) ? successors.get(label.id)?.id : label.id;
    return id === undefined ? [] : { ...label, id };
  });
  action.seen = meshes.value;
}

async function send(action: Action): Promise<void> {
  // A server that has just started again may not have come to these meshes yet.
  if (!isIndexing.value) followMoves(action);
  const { labels } = action;
  sent = action;
  const error = await call('labels', { method: 'PUT', body: JSON.stringify({ labels }) }).then(
    ({ headers }) => {
      action.change = Number(headers.get('Meshkind-Change')) || undefined;
      action.seen = new Map();
    },
    (failure: ApiError) => failure,
  );
  await sync();
  sent = undefined;
  if (!error) return settle(action);
  const mayBeFound = isIndexing.value || labels.some(({ id }) => !meshes.value.has(id));
  if (error.status === 400 || (error.status === 404 && !mayBeFound)) {
    giveUp(action, labels, error.message);
    return settle(action);
  }
  if (error.status === 404 && !isIndexing.value) return;
  saveProblem.value = error.status === 404 ? undefined : error;
  await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
}

/** Does `work` once the actions before it are saved, and before those after it. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  busyCount.value++;
  const result = turn.then(work).finally(() => busyCount.value--);
  turn = result.catch(() => {});
  return result;
}

export function save(action: Action): void {
  waiting.value = [...waiting.value, action];
  void inTurn(async () => {
    while (waiting.value.includes(action)) await send(action);
  });
}

/** Drops an action that is waiting and is not on its way. Gives whether it could. */
export function withdraw(action: Action): boolean {
  if (action === sent || !waiting.value.includes(action)) return false;
  settle(action);
  return true;
}

export async function allSaved(): Promise<void> {
  if (saveProblem.value) throw saveProblem.value;
  await turn;
}

addEventListener('beforeunload', (event) => unsaved.value.size + lost.value.length > 0 && event.preventDefault());
