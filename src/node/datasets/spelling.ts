import { argMax } from '../../base/arrays.js';
import { keyOf, tidied } from '../../base/spelling.js';
import type { Listing } from './listing.js';

/** Makes labels that differ only in case or spaces one class, spelt as in `known` or else as most often. */
export function unifySpelling({ items, strays, notes }: Listing, known: string[]): Listing {
  const spellings = new Map<string, Map<string, number>>();
  for (const { label } of items) {
    const counts = spellings.get(keyOf(label)) ?? new Map<string, number>();
    spellings.set(keyOf(label), counts.set(label.normalize(), (counts.get(label.normalize()) ?? 0) + 1));
  }
  const names = new Map(
    [...spellings].map(([key, counts]) => [key, tidied([...counts.keys()][argMax([...counts.values()])])]),
  );
  for (const name of known) names.set(keyOf(name), name);
  const merges = [...spellings]
    .filter(([, counts]) => counts.size > 1)
    .map(
      ([key, counts]) =>
        `The labels ${[...counts.keys()].map((label) => `"${label}"`).join(', ')} differ only in case or spaces, and count as "${names.get(key)}".`,
    );
  return {
    items: items.map((item) => ({ ...item, label: names.get(keyOf(item.label)) as string })),
    strays,
    notes: [...notes, ...merges],
  };
}
