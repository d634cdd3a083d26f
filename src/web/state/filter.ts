// Which meshes the gallery and the map show, and which of those are selected.
import { batch, computed, effect, signal } from '@preact/signals';
import { finding, openFamily, openFamilyId } from './finding.js';
import { remembered } from './remembered.js';
import { kindOf, type Row, rows, rowsById } from './rows.js';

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
  /** Bounds on the longest side in millimetres, as typed. */
  least: string;
  most: string;
  /** Whether the unnamed meshes that look like those found are shown after them. */
  showsAlike: boolean;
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

export const NO_FILTER = {
  text: '',
  least: '',
  most: '',
  kind: undefined,
  group: 'All meshes',
  confidence: 'Any confidence',
} as const;
export const filter = remembered<Filter>(
  'filter',
  { ...NO_FILTER, showsAlike: false, order: 'By name' },
  { isValid: ({ group, confidence, order }) => group in GROUPS && confidence in CONFIDENCES && order in ORDERS },
);
export const selection = signal(new Set<string>());
/** Meshes that were clicked out of the selection. The map's list keeps them, so that no tile moves under the pointer. */
export const leftOut = signal(new Set<string>());
/** Whether the list of labels is open, in a window too narrow to keep it. */
export const isSidebarOpen = signal(false);

/** What the server is asked for. Text without a letter or digit is only looked for in the paths. */
export function wordsOf({ text }: Filter): string {
  return /[\p{L}\p{N}]/u.test(text) ? text.trim() : '';
}

const answer = computed(() => (finding.value?.words === wordsOf(filter.value) ? finding.value : undefined));

/** Part of a word is enough in a path, and is found at once. The server adds whole words in any name or spelling. */
const isNamed = computed(() => {
  const words = folded(filter.value.text).split(/\s+/).filter(Boolean);
  const named = new Set(answer.value?.named);
  return ({ id, path }: Row) => named.has(id) || words.every((word) => folded(path).includes(word));
});

const passing = computed(() => {
  const { least, most, kind, group, confidence } = filter.value;
  const sized = (least || most) && finding.value?.sized ? new Set(finding.value.sized) : undefined;
  return rows.value
    .filter((row) => GROUPS[group](row) && CONFIDENCES[confidence](row))
    .filter((row) => (kind === undefined || kindOf(row) === kind) && (!sized || sized.has(row.id)));
});

/** By id, the likeliest first. */
export const lookAlikes = computed(() => {
  const alike = answer.value?.alike ?? [];
  const others = new Map(alike.length > 0 ? passing.value.map((row) => [row.id, row]) : []);
  const found = alike.flatMap((id) => others.get(id) ?? []).filter((row) => !isNamed.value(row));
  return new Map(found.map((row) => [row.id, row]));
});

export const filtered = computed(() => {
  const { order, showsAlike } = filter.value;
  return [...passing.value.filter(isNamed.value).sort(ORDERS[order]), ...(showsAlike ? lookAlikes.value.values() : [])];
});

export const shown = computed(() => {
  if (openFamilyId.value === undefined) return filtered.value;
  const members = new Set(openFamily.value?.ids);
  return filtered.value.filter(({ id }) => members.has(id));
});

/** A mesh that has left the view is never acted on. */
export const selected = computed(() => shown.value.filter(({ id }) => selection.value.has(id)));

/** With a `base`, it adds to those. */
export function select(targets: { id: string }[], base?: Iterable<string>): void {
  batch(() => {
    selection.value = new Set([...(base ?? []), ...targets.map(({ id }) => id)]);
    if (!base) leftOut.value = new Set();
  });
}

export function toggle({ id }: { id: string }): void {
  const ids = new Set(selection.value);
  batch(() => {
    if (ids.delete(id)) leftOut.value = new Set([...leftOut.value, id]);
    else ids.add(id);
    selection.value = ids;
  });
}

export function setFilter(changes: Partial<Filter>): void {
  batch(() => {
    filter.value = { ...filter.value, ...changes };
    isSidebarOpen.value = false;
    if (!changes.order) select([]);
  });
}

/** A mesh that has the label that the view is filtered by. */
let bearer: Row | undefined;

// The view would go blank once no mesh has that label, so the filter follows a rename, its undo, or another tab's.
effect(() => {
  const { kind } = filter.value;
  const before = bearer;
  bearer = rows.value.find(({ label }) => label === kind);
  if (bearer || !before || before.label !== kind) return;
  const now = rowsById.value.get(before.id);
  if (now) setFilter({ kind: now.label ?? undefined });
});
