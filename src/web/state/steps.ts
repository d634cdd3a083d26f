// Undo and redo of the steps that were taken in this tab. The library's history holds everyone's.
import { signal } from '@preact/signals';
import type { ListedEvent } from '../../server/wire.js';
import { getJson } from '../api.js';
import { announce, announceError } from './notice.js';
import { type Action, inTurn, save, withdraw } from './saving.js';
import { folderKey, sync } from './server.js';

export interface Step {
  /** As in "Undid the change to mug.stl". */
  title: string;
  /** Its first mesh. */
  id: string;
  isSkip?: boolean;
  /** The change in the library that has to be taken back to undo it, or to redo it once it is undone. */
  change?: number;
  /** Its labels, until they are saved. */
  action?: Action;
  isWithdrawn?: boolean;
}

/** So many outlast a reload. */
const KEPT_STEPS = 500;

/** The meshes that were skipped in the review. */
export const skipped = signal(new Set<string>());
/** The first mesh of the step that was last undone. */
export const undone = signal<{ id: string } | undefined>(undefined);
export const isHistoryOpen = signal(false);

let stacks: { done: Step[]; undone: Step[] } | undefined;

function steps() {
  stacks ??= JSON.parse(sessionStorage.getItem(`steps ${folderKey.value}`) ?? '{"done": [], "undone": []}');
  return stacks as NonNullable<typeof stacks>;
}

function remember(): void {
  const kept = (list: Step[]) =>
    list
      .slice(-KEPT_STEPS)
      .map(({ title, id, change, action }) => ({ title, id, change: change ?? action?.change }))
      .filter(({ change }) => change !== undefined);
  if (stacks)
    sessionStorage.setItem(
      `steps ${folderKey.value}`,
      JSON.stringify({ done: kept(stacks.done), undone: kept(stacks.undone) }),
    );
}

addEventListener('pagehide', remember);

function record(step: Step): void {
  steps().done.push(step);
  steps().undone = [];
}

export function saveStep(title: string, action: Action): void {
  record({ title, id: action.labels[0].id, action });
  save(action);
}

function toggleSkip(id: string, isSkipped: boolean): void {
  const ids = new Set(skipped.value);
  skipped.value = isSkipped ? ids.add(id) : new Set([...ids].filter((each) => each !== id));
}

export function skip(title: string, id: string): void {
  record({ title, id, isSkip: true });
  toggleSkip(id, true);
}

/** Gives the change that takes it back, or null if its labels have all been changed again since. */
async function takeBack(change: number): Promise<ListedEvent | null> {
  const { undo } = await getJson<{ undo: ListedEvent | null }>(`undo?change=${change}`, { method: 'POST' });
  await sync();
  return undo;
}

/** Takes back any change in the history, as a step that can be undone in turn. */
export function takeBackChange(change: number): Promise<void> {
  return inTurn(async () => {
    const event = await takeBack(change);
    if (event) record({ title: 'taking back a change', id: event.labels[0].id, change: event.change });
    announce(
      event ? { text: 'Took the change back', action: UNDO } : { text: 'Those labels have changed again since' },
    );
  }).catch(announceError);
}

/** Gives whether that changed anything. */
async function reverse(step: Step, isRedo: boolean): Promise<boolean> {
  const { action } = step;
  if (step.isSkip) toggleSkip(step.id, isRedo);
  else if (action && (step.isWithdrawn || withdraw(action))) {
    if (isRedo) save(action);
    step.isWithdrawn = !isRedo;
  } else {
    return inTurn(async () => {
      const change = step.change ?? action?.change;
      const event = change === undefined ? null : await takeBack(change);
      if (event) Object.assign(step, { change: event.change, id: event.labels[0].id, action: undefined });
      return event !== null;
    });
  }
  return true;
}

async function move(isRedo: boolean): Promise<void> {
  const [from, to] = isRedo ? [steps().undone, steps().done] : [steps().done, steps().undone];
  const step = from.pop();
  if (!step)
    return announce(
      isRedo ? { text: 'Nothing to redo' } : { text: 'Nothing of yours to undo in this tab', action: HISTORY },
    );
  to.push(step);
  const drop = () => to.includes(step) && to.splice(to.indexOf(step), 1);
  try {
    if (await reverse(step, isRedo)) {
      announce({ text: `${isRedo ? 'Redid' : 'Undid'} ${step.title}`, action: isRedo ? UNDO : REDO });
      if (!isRedo) undone.value = { id: step.id };
    } else {
      drop();
      announce({ text: 'Those labels have changed again since, and stay as they are', action: HISTORY });
    }
  } catch (error) {
    drop();
    from.push(step);
    announceError(error as Error);
  }
}

export const undo = () => move(false);
export const redo = () => move(true);

export const UNDO = { name: 'Undo', shortcut: 'Ctrl Z', run: undo };
const REDO = { name: 'Redo', shortcut: 'Ctrl ⇧ Z', run: redo };
const HISTORY = { name: 'History', run: () => (isHistoryOpen.value = true) };
