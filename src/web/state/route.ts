// The address says which view is shown, and which mesh is open over it: #/gallery/ID.
import { computed, signal } from '@preact/signals';

export const VIEWS = ['gallery', 'map', 'review', 'duplicates', 'identify'] as const;
export type ViewName = (typeof VIEWS)[number];

const hash = signal(location.hash);
addEventListener('hashchange', () => {
  hash.value = location.hash;
});

export const view = computed(() => VIEWS.find((name) => name === hash.value.split('/')[1]) ?? 'gallery');
export const openId = computed((): string | undefined => hash.value.split('/')[2]);

export function addressOf(name: ViewName, id?: string): string {
  return id ? `#/${name}/${id}` : `#/${name}`;
}

export function go(name: ViewName, id?: string): void {
  location.hash = addressOf(name, id);
  hash.value = location.hash;
}

export function openMesh(id?: string): void {
  go(view.value, id);
}
