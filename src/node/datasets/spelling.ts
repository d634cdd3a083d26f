import { argMax } from '../../base/arrays.js';
import type { Listing } from './listing.js';

/** macOS stores accents apart from their letters, and other systems do not. */
function tidied(label: string): string {
  return label
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Without such a space two numbers would run into one: "1 1/16" is not "11/16", nor "M2 .5" "M2.5". */
const SPACE_IN_NUMBERS = /(?<=\p{N}[.,]?) (?=[.,]?\p{N})/u;

/** The same for two spellings of one class. */
export function keyOf(label: string): string {
  return tidied(label)
    .toLowerCase()
    .split(SPACE_IN_NUMBERS)
    .map((piece) => piece.replaceAll(' ', ''))
    .join(' ');
}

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
