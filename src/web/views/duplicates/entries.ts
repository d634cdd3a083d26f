// Sorts what the server found into the entries of the list.
import { groupBy, sum } from '../../../base/arrays.js';
import type { DuplicateList, ServedCopy, ServedFile, ServedPlan } from '../../../server/duplicates-wire.js';

export const KINDS = ['copies', 'variants', 'near'] as const;

export interface DuplicateEntry {
  key: string;
  kind: (typeof KINDS)[number];
  files: (ServedFile & Partial<ServedCopy>)[];
  /** The bytes that would be saved with only its largest copy left, which is usually the finest. */
  saving: number;
}

/** Copies come with the largest saving first. A group's variants are shown by one file of each size and hand. */
export function entriesOf({ groups, near, outdated }: DuplicateList): DuplicateEntry[] {
  const gone = new Set(outdated);
  const entryOf = (kind: DuplicateEntry['kind'], files: DuplicateEntry['files']): DuplicateEntry[] => {
    const sizes = files.map(({ bytes }) => bytes);
    const saving = kind === 'copies' ? sum(sizes) - sizes.reduce((most, size) => Math.max(most, size)) : 0;
    return files.length > 1
      ? [{ key: `${kind} ${files[0].id} ${kind === 'near' && files[1].id}`, kind, files, saving }]
      : [];
  };
  const families = groups
    .map(({ members }) =>
      groupBy(
        members.filter(({ id }) => !gone.has(id)),
        ({ id, copyOf, identicalTo }) => copyOf ?? identicalTo ?? id,
      ),
    )
    .filter(({ length }) => length > 0);
  return [
    ...families
      .flat()
      .flatMap((files) => entryOf('copies', files))
      .sort((a, b) => b.saving - a.saving),
    ...families.flatMap((sets) =>
      entryOf(
        'variants',
        sets.map(([first]) => first),
      ),
    ),
    ...near.filter((pair) => !pair.some(({ id }) => gone.has(id))).flatMap((pair) => entryOf('near', pair)),
  ];
}

export function bytesOf(spares: ServedPlan['spares']): number {
  return sum(spares.map(({ bytes }) => bytes));
}
