// The address says which view is shown, and which mesh is open over it: #/gallery/ID. After a ? it says which part of
// the view is shown. The history's entry holds the list that the mesh was opened from.
import { computed, signal } from '@preact/signals';

export const VIEWS = ['gallery', 'map', 'review', 'check', 'duplicates', 'identify'] as const;
export type ViewName = (typeof VIEWS)[number];

function entryNow(): { path: string[]; query: string; list?: string[] } {
  const [path, query = ''] = location.hash.split('?');
  return { path: path.split('/'), query, list: history.state?.list };
}

const entry = signal(entryNow());
const follow = () => {
  entry.value = entryNow();
};
addEventListener('popstate', follow);

export const view = computed(() => VIEWS.find((name) => name === entry.value.path[1]) ?? 'gallery');
export const openId = computed((): string | undefined => entry.value.path[2]);
/** The ids that Next and Previous step through, as they were when the mesh was opened. */
export const openList = computed(() => entry.value.list);
const query = computed(() => entry.value.query);
export const viewPart = computed(() => new URLSearchParams(query.value));

/** A mesh opens over the part of the view that is shown. */
export function addressOf(name: ViewName, id?: string): string {
  return id ? addressIn(name, id, name === view.value ? query.value : '') : `#/${name}`;
}

function addressIn(name: ViewName, id: string | undefined, part: string): string {
  return `#/${name}${id ? `/${id}` : ''}${part && `?${part}`}`;
}

function visit(address: string, list?: string[]): void {
  if (address !== location.hash) history.pushState({ list }, '', address);
  follow();
}

export function go(name: ViewName, id?: string): void {
  visit(addressOf(name, id));
}

export function showPart(name: ViewName, part: Record<string, string>): void {
  visit(addressIn(name, undefined, `${new URLSearchParams(part)}`));
}

/** Without an id, it closes the open mesh. */
export function openMesh(id?: string, list?: string[]): void {
  visit(addressIn(view.value, id, query.value), list);
}

/** It takes the open mesh's place in the history, so that Back leads to where the list was. */
export function stepTo(id: string, list: string[]): void {
  history.replaceState({ list }, '', addressOf(view.value, id));
  follow();
}

const idIn = (link: Element) => /^#\/\w+\/([^?]+)/.exec(link.getAttribute('href') ?? '')?.[1];

// A link to a mesh brings the other links of its list along.
addEventListener('click', (event) => {
  const link = (event.target as Element).closest('a');
  const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !idIn(link) || !isPlain) return;
  event.preventDefault();
  const links = link.closest('.hits, ul, ol')?.querySelectorAll('a') ?? [link];
  visit(link.getAttribute('href') as string, [...new Set([...links].flatMap((each) => idIn(each) ?? []))]);
});
