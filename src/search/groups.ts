import { range } from '../base/arrays.js';

/**
 * Sorts meshes into groups in which each was proved against the first, so that near misses never chain.
 * In each round, every free mesh with no earlier free candidate starts a group, and `prove` tries its candidates.
 */
export async function groupByFirst<Proof>(
  candidates: Set<number>[],
  prove: (pairs: [first: number, other: number][]) => Promise<(Proof | undefined)[]>,
): Promise<{ first: number; others: { mesh: number; proof: Proof }[] }[]> {
  const free = new Set(range(candidates.length));
  const others = candidates.map((): { mesh: number; proof: Proof }[] => []);
  const firsts: number[] = [];
  while (free.size > 0) {
    const rivalsOf = (mesh: number) => [...candidates[mesh]].filter((other) => free.has(other)).sort((a, b) => a - b);
    const starters = [...free].filter((mesh) => !(rivalsOf(mesh)[0] < mesh));
    const pairs = starters.flatMap((first) => rivalsOf(first).map((other): [number, number] => [first, other]));
    for (const first of starters) {
      free.delete(first);
      firsts.push(first);
    }
    for (const [index, proof] of (await prove(pairs)).entries()) {
      const [first, mesh] = pairs[index];
      if (proof !== undefined && free.delete(mesh)) others[first].push({ mesh, proof });
    }
  }
  return firsts.sort((a, b) => a - b).map((first) => ({ first, others: others[first] }));
}
