import { signal } from '@preact/signals';
import type { LabelChange, LabelOrigin, ListedEvent } from '../../server/wire.js';
import { getJson } from '../api.js';
import { fileName, meshCount } from '../text.js';
import { announce, announceError } from './notice.js';
import { type Row, rowsById } from './rows.js';
import { inTurn, save, withdrawLast } from './saving.js';
import { sync } from './server.js';

/** The first mesh of the action that was last undone. */
export const undone = signal<{ id: string } | undefined>(undefined);

function subjectOf(changes: LabelChange[]): string {
  const path = changes.length === 1 && rowsById.value.get(changes[0].id)?.path;
  return path ? fileName(path) : meshCount(changes.length);
}

async function undoSaved(): Promise<LabelChange[] | undefined> {
  const answer = await getJson<{ undo: ListedEvent | null }>('undo', { method: 'POST' });
  await sync();
  return answer.undo?.labels.map(({ id, label }) => ({ id, label }));
}

/** Takes back the last action that is still waiting to be saved, or else the last change in the library's history. */
export async function undo(): Promise<void> {
  try {
    const changes = withdrawLast() ?? (await inTurn(undoSaved));
    announce({ text: changes ? `Undid the change to ${subjectOf(changes)}` : 'Nothing to undo' });
    if (changes) undone.value = { id: changes[0].id };
  } catch (error) {
    announceError(error as Error);
  }
}

function change(wanted: LabelChange[]): void {
  const labelOf = (id: string) => rowsById.value.get(id)?.label;
  const changes = wanted.filter(({ id, label }) => labelOf(id) !== undefined && labelOf(id) !== label);
  if (changes.length === 0) return;
  save(changes);
  const [first, ...others] = new Set(changes.map(({ label }) => label));
  const as = others.length > 0 ? `with ${others.length + 1} labels` : `as “${first}”`;
  announce({ text: first === null ? `Cleared ${subjectOf(changes)}` : `Labelled ${subjectOf(changes)} ${as}`, undo });
}

export function setLabel(targets: { id: string }[], label: string | null, origin: LabelOrigin = 'typed'): void {
  change(targets.map(({ id }) => ({ id, label, origin })));
}

/** Those that are unlike everything labelled have no suggestion worth accepting unseen. */
export function acceptable(targets: Row[]): LabelChange[] {
  return targets.flatMap(({ id, suggestion }) =>
    suggestion && !suggestion.unknown ? { id, label: suggestion.label, origin: 'accepted' } : [],
  );
}

export function accept(targets: Row[]): void {
  change(acceptable(targets));
}

/** It leaves alone the meshes that have a label. */
export async function labelByFolders(): Promise<void> {
  try {
    const { labels } = await getJson<{ labels: LabelChange[] }>('folder-labels');
    const open = labels.filter(({ id }) => rowsById.value.get(id)?.label === null);
    if (open.length === 0) announce({ text: 'Every mesh in a folder already has a label' });
    change(open.map((each) => ({ ...each, origin: 'folder' })));
  } catch (error) {
    announceError(error as Error);
  }
}
