import { groupBy, membersByClass, range } from '../base/arrays.js';
import { type Random, shuffled } from '../base/random.js';
import type { GroupedLabels } from '../learn/sampling.js';
import { SPLIT_NAMES, type SplitName } from './splits.js';

/**
 * Puts each row in a part, so that every class is near the given shares and every group of copies is whole. A class's
 * first shape is for training, and a part that is wanted at all is owed one mesh of each class.
 */
export function assignSplits(
  { labels, classCount, groups }: GroupedLabels,
  shares: Record<SplitName, number>,
  random: Random,
): SplitName[] {
  const names = SPLIT_NAMES.filter((name) => shares[name] > 0);
  const members = new Map(groupBy(range(labels.length), (row) => groups[row]).map((rows) => [groups[rows[0]], rows]));
  const counts = range(classCount).map(() => ({ train: 0, val: 0, test: 0 }));
  const splits = new Array<SplitName>(labels.length);
  // Small classes choose first, since a group that they share with a large one matters more to them.
  for (const rows of membersByClass(labels, classCount).sort((a, b) => a.length - b.length)) {
    const [label, own] = [labels[rows[0]], counts[labels[rows[0]]]];
    const held = (name: SplitName) => (shares[name] > 0 ? Math.max(1, Math.round(shares[name] * rows.length)) : 0);
    const owed = { train: Math.max(1, rows.length - held('val') - held('test')), val: held('val'), test: held('test') };
    for (const row of shuffled(rows, random)) {
      if (splits[row]) continue;
      const group = members.get(groups[row]) as number[];
      const size = group.filter((member) => labels[member] === label).length;
      const fullness = (name: SplitName) => (own[name] + size / 2) / owed[name];
      const split =
        own.train === 0 ? 'train' : names.reduce((best, name) => (fullness(name) <= fullness(best) ? name : best));
      for (const member of group) {
        splits[member] = split;
        counts[labels[member]][split]++;
      }
    }
  }
  return splits;
}
