// Which meshes the gallery and the map show, and which of those are selected.
import { batch, computed, signal } from '@preact/signals';
import { kindOf, type Row, rows } from './rows.js';

export const GROUPS = {
  'All meshes': () => true,
  Labelled: ({ label }: Row) => label !== null,
  'To label': ({ label }: Row) => label === null,
  'Unlike the labels': ({ suggestion }: Row) => suggestion?.unknown === true,
};

const between = (low: number, high: number) => (row: Row) =>
  row.suggestion !== undefined && confidenceOf(row) >= low && confidenceOf(row) < high;

export const CONFIDENCES = {
  'Any confidence': () => true,
  '90% or more': between(0.9, Infinity),
  '70% or more': between(0.7, Infinity),
  'Under 70%': between(0, 0.7),
  'Under 50%': between(0, 0.5),
};

/** The rows come in order of name, and sorting keeps that among equals. */
export const ORDERS = {
  'By name': () => 0,
  'By label': (a: Row, b: Row) => compare(kindOf(a), kindOf(b)) || confidenceOf(b) - confidenceOf(a),
  'Surest first': (a: Row, b: Row) =>
    Number(!a.suggestion) - Number(!b.suggestion) || confidenceOf(b) - confidenceOf(a),
  'Least sure first': (a: Row, b: Row) => confidenceOf(a) - confidenceOf(b),
};

export interface Filter {
  text: string;
  kind: string | undefined;
  group: keyof typeof GROUPS;
  confidence: keyof typeof CONFIDENCES;
  order: keyof typeof ORDERS;
}

function confidenceOf({ label, suggestion }: Row): number {
  return label !== null ? 1 : suggestion && !suggestion.unknown ? suggestion.probability : 0;
}

function compare(a?: string, b?: string): number {
  return a === b ? 0 : a === undefined ? 1 : b === undefined ? -1 : a.localeCompare(b);
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}

export const NO_FILTER = { text: '', kind: undefined, group: 'All meshes', confidence: 'Any confidence' } as const;
export const filter = signal<Filter>({ ...NO_FILTER, order: 'By name' });
export const selection = signal(new Set<string>());
/** Whether the list of labels is open, in a window too narrow to keep it. */
export const isSidebarOpen = signal(false);

export const shown = computed(() => {
  const { text, kind, group, confidence, order } = filter.value;
  const words = folded(text).split(/\s+/).filter(Boolean);
  return rows.value
    .filter((row) => GROUPS[group](row) && CONFIDENCES[confidence](row))
    .filter(
      (row) => (kind === undefined || kindOf(row) === kind) && words.every((word) => folded(row.path).includes(word)),
    )
    .sort(ORDERS[order]);
});

/** A mesh that has left the view is never acted on. */
export const selected = computed(() => shown.value.filter(({ id }) => selection.value.has(id)));

export function select(targets: { id: string }[], base: Iterable<string> = []): void {
  selection.value = new Set([...base, ...targets.map(({ id }) => id)]);
}

export function setFilter(changes: Partial<Filter>): void {
  batch(() => {
    filter.value = { ...filter.value, ...changes };
    isSidebarOpen.value = false;
    if (!changes.order) select([]);
  });
}
