// What the server has found for the search box, and the families that it has grouped the meshes into.
import { computed, signal } from '@preact/signals';
import type { ListedFamily, SearchMatches } from '../../server/search-wire.js';
import { viewPart } from './route.js';

/** The latest answer, which may be to an earlier query. */
export const finding = signal<(SearchMatches & { words: string }) | undefined>(undefined);
export const isFinding = signal(false);

export const families = signal<ListedFamily[] | undefined>(undefined);
/** A family is known by a member, since its number and name change with the folder. */
export const openFamilyId = computed(() => viewPart.value.get('family') ?? undefined);
export const openFamily = computed(() => {
  const id = openFamilyId.value;
  return id === undefined ? undefined : families.value?.find(({ ids }) => ids.includes(id));
});
