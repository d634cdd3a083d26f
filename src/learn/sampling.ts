import { groupBy, membersByClass, pick, range } from '../base/arrays.js';
import { type Random, shuffled } from '../base/random.js';

/** Each row's class, and its group of copies. Any number may name a group, and a group may span classes. */
export interface GroupedLabels {
  labels: number[];
  classCount: number;
  groups: number[];
}

/** The first row that each group has in each class, and the other rows. */
export function distinctRows({ labels, classCount, groups }: GroupedLabels): { distinct: number[]; copies: number[] } {
  const seen = new Set<number>();
  const [distinct, copies]: number[][] = [[], []];
  for (const [row, label] of labels.entries()) {
    const key = groups[row] * classCount + label;
    (seen.has(key) ? copies : distinct).push(row);
    seen.add(key);
  }
  return { distinct, copies };
}

/** How many groups each class has. */
export function distinctCounts(rows: GroupedLabels): number[] {
  return membersByClass(pick(rows.labels, distinctRows(rows).distinct), rows.classCount).map(({ length }) => length);
}

/** The rows of each group that has several. */
export function sharedGroups(groups: number[]): number[][] {
  return groupBy(range(groups.length), (row) => groups[row]).filter(({ length }) => length > 1);
}

/**
 * All rows, ordered so that any leading part holds the classes as evenly as their sizes allow, two at a time. Copies
 * within a class come after the `distinctCount` others.
 */
export function balancedOrder(rows: GroupedLabels, random: Random): { order: number[]; distinctCount: number } {
  const { distinct, copies } = distinctRows(rows);
  const even = shuffled(membersByClass(pick(rows.labels, distinct), rows.classCount), random)
    .flatMap((members) => shuffled(members, random).map((at, place) => ({ row: distinct[at], turn: place >> 1 })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
  return { order: even.concat(copies), distinctCount: even.length };
}

/**
 * Deals each class's groups round the folds, carrying on where the last class stopped. A group goes whole to the fold
 * that has least of the class. Empty folds are dropped.
 */
export function stratifiedFolds(
  { labels, classCount, groups }: GroupedLabels,
  count: number,
  random: Random,
): number[][] {
  const members = new Map(groupBy(range(labels.length), (row) => groups[row]).map((rows) => [groups[rows[0]], rows]));
  const folds = range(Math.min(count, members.size)).map(() => ({
    rows: [] as number[],
    sizes: new Int32Array(classCount),
  }));
  let next = 0;
  for (const row of membersByClass(labels, classCount).flatMap((rows) => shuffled(rows, random))) {
    const group = members.get(groups[row]);
    if (!group) continue;
    members.delete(groups[row]);
    let chosen = next;
    for (let step = 1; step < folds.length; step++) {
      const other = (next + step) % folds.length;
      if (folds[other].sizes[labels[row]] < folds[chosen].sizes[labels[row]]) chosen = other;
    }
    for (const member of group) {
      folds[chosen].rows.push(member);
      folds[chosen].sizes[labels[member]]++;
    }
    next = (chosen + 1) % folds.length;
  }
  return folds.map(({ rows }) => rows.sort((a, b) => a - b)).filter(({ length }) => length > 0);
}

/**
 * Draws `countOf(label)` rows of each class, each from another group. A class first takes the groups that earlier
 * classes drew, so that classes which share their shapes do not use them all up.
 */
export function drawDistinct(
  { labels, classCount, groups }: GroupedLabels,
  countOf: (label: number) => number,
  random: Random,
): number[] {
  const drawnGroups = new Set<number>();
  return membersByClass(labels, classCount).flatMap((members, label) => {
    const drawn = groupBy(shuffled(members, random), (row) => groups[row])
      .map(([row]) => row)
      .sort((a, b) => Number(drawnGroups.has(groups[b])) - Number(drawnGroups.has(groups[a])))
      .slice(0, countOf(label));
    for (const row of drawn) drawnGroups.add(groups[row]);
    return drawn;
  });
}

/** The rows that share no group with `rows`. */
export function apartFrom(rows: number[], groups: number[]): number[] {
  const taken = new Set(pick(groups, rows));
  return range(groups.length).filter((row) => !taken.has(groups[row]));
}
