import type { LabelChange, LabelOrigin } from '../../server/wire.js';
import { getJson } from '../api.js';
import { fileName, meshCount } from '../text.js';
import { passColour } from './label-colours.js';
import { announce, announceError } from './notice.js';
import { type Row, rows, rowsById } from './rows.js';
import { meshes } from './server.js';
import { saveStep, UNDO } from './steps.js';

function subjectOf(changes: LabelChange[]): string {
  const path = changes.length === 1 && rowsById.value.get(changes[0].id)?.path;
  return path ? fileName(path) : meshCount(changes.length);
}

/** A label that came from a folder becomes the user's own when it is typed. */
function isChange({ id, label, origin }: LabelChange): boolean {
  const row = rowsById.value.get(id);
  return row !== undefined && (row.label !== label || (row.origin === 'folder' && origin === 'typed'));
}

/** One step, which `undo` takes back whole. */
export function setLabels(wanted: LabelChange[]): void {
  const labels = wanted.filter(isChange);
  if (labels.length === 0) return;
  const subject = subjectOf(labels);
  saveStep(`the change to ${subject}`, { labels, seen: meshes.value });
  const [first, ...others] = new Set(labels.map(({ label }) => label));
  const as = others.length > 0 ? `with ${others.length + 1} labels` : `as “${first}”`;
  announce({ text: first === null ? `Cleared ${subject}` : `Labelled ${subject} ${as}`, action: UNDO });
}

export function setLabel(targets: { id: string }[], label: string | null, origin: LabelOrigin = 'typed'): void {
  setLabels(targets.map(({ id }) => ({ id, label, origin })));
}

/** For the meshes that have the label, and not those for which it is only suggested. Null deletes it. */
export function renameLabel(label: string, name: string | null): void {
  if (name !== null) passColour(label, name);
  setLabel(
    rows.value.filter((row) => row.label === label),
    name,
  );
}

/** Those that are unlike everything labelled have no suggestion worth accepting unseen. */
export function acceptable(targets: Row[]): LabelChange[] {
  return targets.flatMap(({ id, suggestion }) =>
    suggestion && !suggestion.unknown ? { id, label: suggestion.label, origin: 'accepted' } : [],
  );
}

export function accept(targets: Row[]): void {
  setLabels(acceptable(targets));
}

/** It leaves alone the meshes that have a label. */
export async function labelByFolders(): Promise<void> {
  try {
    const { labels } = await getJson<{ labels: LabelChange[] }>('folder-labels');
    const open = labels.filter(({ id }) => rowsById.value.get(id)?.label === null);
    if (open.length === 0) announce({ text: 'Every mesh in a folder already has a label' });
    setLabels(open.map((each) => ({ ...each, origin: 'folder' })));
  } catch (error) {
    announceError(error as Error);
  }
}
