// Half-typed labels, by the mesh that each was typed for.
import { signal } from '@preact/signals';

const drafts = signal(new Map<string, string>());

export function draftOf(id: string): string {
  return drafts.value.get(id) ?? '';
}

export function setDraft(id: string, text: string): void {
  const all = new Map(drafts.value);
  if (text === '') all.delete(id);
  else all.set(id, text);
  drafts.value = all;
}
