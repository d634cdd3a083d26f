// Sorts meshes into groups in which each was proved against the first, so that near misses never chain.

export interface CopyCandidate {
  /** An earlier mesh. */
  other: number;
  hasSameProportions: boolean;
}

export type CandidateBatch = { mesh: number; candidates: CopyCandidate[] }[];

/** Whether a mesh starts a group, or how it stands to the one that does. */
export type Membership<Proof> = { first: number; proof?: Proof };

/** A mesh is tried against this many groups with its very proportions, and this many others. */
const SAME_PROPORTIONS = 12;
const LOOK_ALIKES = 6;

/** The firsts that the candidates stand for, as far as is known. */
function shortlist(candidates: CopyCandidate[], places: Map<number, Membership<unknown>>): number[] {
  const firstsOf = (areSame: boolean) => [
    ...new Set(
      candidates
        .filter(({ hasSameProportions }) => hasSameProportions === areSame)
        .map(({ other }) => places.get(other)?.first ?? other),
    ),
  ];
  return [...new Set([...firstsOf(true).slice(0, SAME_PROPORTIONS), ...firstsOf(false).slice(0, LOOK_ALIKES)])];
}

/**
 * Adds a batch of meshes to `places`, which holds all earlier ones. In each round a mesh is tried against the groups on
 * its shortlist. It starts its own once all those have a place and it matched none.
 */
export async function placeBatch<Proof>(
  batch: CandidateBatch,
  places: Map<number, Membership<Proof>>,
  prove: (pairs: [first: number, other: number][]) => Promise<(Proof | undefined)[]>,
): Promise<void> {
  let waiting = batch.map((entry) => ({ ...entry, tried: new Set<number>() }));
  while (waiting.length > 0) {
    const pairs: [number, number][] = [];
    for (const { mesh, candidates, tried } of waiting) {
      const untried = shortlist(candidates, places).filter((first) => !tried.has(first));
      if (untried.length === 0) places.set(mesh, { first: mesh });
      for (const first of untried.filter((other) => places.has(other))) {
        tried.add(first);
        pairs.push([first, mesh]);
      }
    }
    // Pairs with one first come together, so that it is read once.
    pairs.sort((a, b) => a[0] - b[0]);
    for (const [index, proof] of (pairs.length > 0 ? await prove(pairs) : []).entries()) {
      const [first, mesh] = pairs[index];
      if (proof !== undefined && !places.has(mesh)) places.set(mesh, { first, proof });
    }
    waiting = waiting.filter(({ mesh }) => !places.has(mesh));
  }
}
