// Which earlier mesh a newly found one is, or is a copy of, when their files have the same bytes.
import { dirname, sep } from 'node:path';
import { range } from '../../../../base/arrays.js';
import { groupedBy } from '../../../../base/multimap.js';
import { type Earlier, haveOneLabel, type Pairing, type Sighting } from './pairing.js';

/** Meshes with the same bytes and the same key may be one. */
interface Clue {
  key(mesh: Sighting): string | null;
  /** Whether a mesh that is still there can be the original of a copy. */
  findsCopies: boolean;
  /** Whether a mesh that is gone can be the one. `others` are the states of all meshes with its bytes. */
  admits(state: Earlier['state'], others: Set<Earlier['state']>): boolean;
}

const unlessSucceeded: Clue['admits'] = (state) => state !== 'succeeded';
const modifiedAt = ({ stamp }: Sighting) => stamp.split(' ')[1];

export function lastNames(path: string, count: number): string {
  return path.split(sep).slice(-count).join(sep);
}

/** The file system's word that it is the same file. */
export const SAME_FILE: Clue = { key: ({ identity }) => identity, findsCopies: false, admits: unlessSucceeded };

/** The surest first. `depth` is the most names in a path. */
export function allClues(depth: number): Clue[] {
  const byName = range(depth).flatMap((shorter): Clue[] => {
    const name = ({ file }: Sighting) => lastNames(file, depth - shorter);
    return [
      { key: (mesh) => `${name(mesh)} ${modifiedAt(mesh)}`, findsCopies: false, admits: unlessSucceeded },
      { key: name, findsCopies: true, admits: unlessSucceeded },
    ];
  });
  // With no name in common, a copy of a file that is there is likelier than the return of one that went long ago.
  const ifLikely: Clue['admits'] = (state, others) =>
    state === 'pending' || (!others.has('present') && (state !== 'succeeded' || others.size === 1));
  return [
    { ...SAME_FILE, admits: () => true },
    {
      key: ({ file }) => file,
      findsCopies: false,
      admits: (state, others) => state !== 'succeeded' || !(others.has('pending') || others.has('missing')),
    },
    ...byName,
    { key: (mesh) => modifiedAt(mesh) ?? null, findsCopies: false, admits: unlessSucceeded },
    { key: ({ file }) => dirname(file), findsCopies: true, admits: ifLikely },
    { key: () => '', findsCopies: true, admits: ifLikely },
  ];
}

function followClue(clue: Clue, arrivals: Sighting[], earlier: Earlier[], pairing: Pairing): void {
  const states = new Set(earlier.map((mesh) => (pairing.isFree(mesh) ? mesh.state : 'present')));
  const byKey = groupedBy(earlier, clue.key);
  for (const [key, newcomers] of groupedBy(arrivals, clue.key)) {
    const alike = byKey.get(key) ?? [];
    const gone = alike.filter((mesh) => pairing.isFree(mesh) && clue.admits(mesh.state, states));
    // A guess could swap two labels.
    if (!haveOneLabel(gone)) continue;
    for (const [place, mesh] of gone.slice(0, newcomers.length).entries()) pairing.pair(newcomers[place], mesh);
    const originals = clue.findsCopies ? alike.filter((mesh) => !pairing.isFree(mesh)) : [];
    const decided = originals.filter(({ label, origin }) => label !== null || origin !== null);
    if (originals.length === 0 || !haveOneLabel(decided)) continue;
    for (const copy of newcomers.slice(gone.length)) pairing.copies.set(copy, decided[0]?.label ?? null);
  }
}

export function pairByContent(arrivals: Sighting[], earlier: Earlier[], clues: Clue[], pairing: Pairing): void {
  const byHash = groupedBy(earlier, ({ hash }) => hash);
  for (const [hash, identical] of groupedBy(arrivals, ({ hash }) => (byHash.has(hash) ? hash : null))) {
    for (const clue of clues) {
      const open = identical.filter((arrival) => pairing.isOpen(arrival));
      if (open.length === 0) break;
      followClue(clue, open, byHash.get(hash) as Earlier[], pairing);
    }
  }
}
