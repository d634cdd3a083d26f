// The meshes that were dropped on the page, and their answers, which follow the model.
import { computed, signal } from '@preact/signals';
import type { Classification } from '../../server/wire.js';
import { ApiError, getJson } from '../api.js';
import { type Drop, type DroppedFile, openDrop, uploadOf } from './dropped-files.js';
import { go } from './route.js';
import { modelRevision, outage, status } from './server.js';

export interface Answer {
  classification?: Classification;
  error?: Error;
  /** The model that gave it. Absent for a fault of the file, which no other model mends. */
  model?: string;
}

const HITS = 12;
/** Statuses that are the file's fault. */
const REFUSALS = [404, 413, 422];

/** An error if nothing in the drop can be tried. */
export const drop = signal<Drop | Error | 'opening' | undefined>(undefined);
export const chosen = signal<DroppedFile | undefined>(undefined);
export const answers = signal(new Map<DroppedFile, Answer>());

/** Changes whenever the answers might. */
export const currentModel = computed(() => {
  const model = status.value?.model;
  return model && !outage.value ? JSON.stringify([model, model.file ?? modelRevision.value]) : undefined;
});

let drops = 0;

export async function identify(given: FileList | DataTransfer | null): Promise<void> {
  if (!given || (given instanceof FileList && given.length === 0)) return;
  const [turn, opening] = [++drops, openDrop(given)];
  drop.value = 'opening';
  go('identify');
  const opened = await opening.catch((error: Error) => error);
  if (turn !== drops) return;
  answers.value = new Map();
  chosen.value = opened instanceof Error ? undefined : opened.meshes[0];
  drop.value = opened;
}

export async function send<Value>(
  get: typeof getJson,
  route: string,
  mesh: DroppedFile,
  from: Drop,
  stop: AbortSignal,
) {
  const body = await uploadOf(mesh, from, status.value?.maxUploadBytes ?? Infinity);
  const query = new URLSearchParams({ name: mesh.path, top: `${HITS}` });
  return get<Value>(`${route}?${query}`, { method: 'POST', body, signal: stop });
}

export function isOutdated(answer: Answer | undefined): boolean {
  return !answer || (answer.model !== undefined && answer.model !== currentModel.value);
}

/** One at a time: the mesh on show, then those without an answer, then those whose answer is an older model's. */
export async function answerAll(from: Drop, stop: AbortSignal): Promise<void> {
  for (let model = currentModel.value; model !== undefined; model = currentModel.value) {
    const waiting = from.meshes.filter((mesh) => isOutdated(answers.value.get(mesh)));
    const mesh =
      waiting.find((each) => each === chosen.value) ?? waiting.find((each) => !answers.value.has(each)) ?? waiting[0];
    if (!mesh) return;
    const answer: Answer = await send<Classification>(getJson, 'classify', mesh, from, stop).then(
      (classification) => ({ classification, model }),
      (error) => (error instanceof ApiError && !REFUSALS.includes(error.status) ? { error, model } : { error }),
    );
    if (stop.aborted) return;
    answers.value = new Map(answers.value).set(mesh, answer);
  }
}

/** Forgets the answers that failed for want of the server, so that they are asked again. */
export function forgetFailures(): void {
  answers.value = new Map([...answers.value].filter(([, { error, model }]) => !error || model === undefined));
}
