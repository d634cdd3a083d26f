// The meshes as the page shows them.
import { computed } from '@preact/signals';
import { keyOf } from '../../base/spelling.js';
import type { Listed, Suggestion } from '../../server/wire.js';
import { labelColour } from '../colours.js';
import { unsaved } from './saving.js';
import { meshes, status, suggestions } from './server.js';

export interface Row extends Listed {
  /** Only a mesh with no label has one. */
  suggestion?: Suggestion;
}

export const rows = computed(() =>
  [...meshes.value.values()].map((mesh): Row => {
    const { label, origin = 'typed' } = unsaved.value.get(mesh.id) ?? mesh;
    return { ...mesh, label, origin, suggestion: label === null ? suggestions.value.get(mesh.id) : undefined };
  }),
);

export const rowsById = computed(() => new Map(rows.value.map((row) => [row.id, row])));

/** Its label or else its suggestion, unless it is unlike everything labelled. */
export function kindOf({ label, suggestion }: Row): string | undefined {
  return label ?? (suggestion?.unknown ? undefined : suggestion?.label);
}

/** Every label in use or known to the model, in alphabetical order. */
export const kinds = computed(() => {
  const given = status.value?.model?.file ? status.value.model.classes : [];
  const counts = new Map(given.map((name) => [name, { name, labelled: 0, suggested: 0 }]));
  for (const row of rows.value) {
    const name = kindOf(row);
    if (name === undefined) continue;
    const count = counts.get(name) ?? { name, labelled: 0, suggested: 0 };
    count[row.label === null ? 'suggested' : 'labelled']++;
    counts.set(name, count);
  }
  const sorted = [...counts.values()].sort((a, b) => a.name.localeCompare(b.name));
  return sorted.map((kind) => ({ ...kind, colour: labelColour(kind.name) }));
});

/** The label in use that differs from `text` only in case or spaces, if there is one. */
export function spelling(text: string): string | undefined {
  return kinds.value.find(({ name }) => keyOf(name) === keyOf(text))?.name;
}

export const labelledCount = computed(() => kinds.value.reduce((total, { labelled }) => total + labelled, 0));
