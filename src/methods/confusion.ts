import { membersByClass, pick, range } from '../base/arrays.js';
import { distinctCounts, type GroupedLabels, sharedGroups } from '../learn/sampling.js';

export type ClassPair = [first: number, second: number];

/** Chance is one half. Classes that merely overlap, like desks and tables, stay well under this. */
const CLEAR_FAILURE = 0.25;
const LEAST_MISTAKES = 2;
/** A class outranks the true one in earnest only if it has this share of the best class's probability. */
const CONTENDER_SHARE = 0.3;

/** The pairs of classes that held-out probabilities put in the wrong order about as often as chance would. */
export function confusedPairs(probabilities: number[][], labels: number[], classCount: number): ClassPair[] {
  const sizes = membersByClass(labels, classCount).map(({ length }) => length);
  const losses = range(classCount).map(() => new Map<number, number>());
  for (let index = 0; index < probabilities.length; index++) {
    const row = probabilities[index];
    const truth = labels[index];
    const bar = Math.max(row[truth], CONTENDER_SHARE * Math.max(...row));
    for (let rival = 0; rival < row.length; rival++) {
      if (rival !== truth && row[rival] >= bar) losses[truth].set(rival, (losses[truth].get(rival) ?? 0) + 1);
    }
  }
  return range(classCount).flatMap((second) =>
    range(second).flatMap((first): ClassPair[] => {
      const [lost, won] = [losses[first].get(second) ?? 0, losses[second].get(first) ?? 0];
      const errorRate = (lost / sizes[first] + won / sizes[second]) / 2;
      return lost + won >= LEAST_MISTAKES && errorRate >= CLEAR_FAILURE ? [[first, second]] : [];
    }),
  );
}

/** A class of one shape has no held-out scores. It is confused with any class that has that shape too. */
export function pairsOfOneShape(rows: GroupedLabels): ClassPair[] {
  const counts = distinctCounts(rows);
  return sharedGroups(rows.groups).flatMap((group) => {
    const labels = [...new Set(pick(rows.labels, group))].sort((a, b) => a - b);
    return labels.flatMap((second, place) =>
      labels
        .slice(0, place)
        .filter((first) => counts[first] === 1 || counts[second] === 1)
        .map((first): ClassPair => [first, second]),
    );
  });
}

/** Joins pairs that share a class. */
export function groupPairs(pairs: ClassPair[]): number[][] {
  let groups: number[][] = [];
  for (const pair of pairs) {
    const touches = (group: number[]) => pair.some((label) => group.includes(label));
    const joined = [...new Set([...groups.filter(touches).flat(), ...pair])].sort((a, b) => a - b);
    groups = [...groups.filter((group) => !touches(group)), joined];
  }
  return groups.sort((a, b) => a[0] - b[0]);
}
