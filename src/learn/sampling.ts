import { membersByClass } from '../base/arrays.js';
import { type Random, shuffled } from '../base/random.js';

/** All rows, ordered so that any leading part holds the classes as evenly as their sizes allow, two at a time. */
export function balancedOrder(labels: number[], classCount: number, random: Random): number[] {
  return shuffled(membersByClass(labels, classCount), random)
    .flatMap((rows) => shuffled(rows, random).map((row, place) => ({ row, turn: place >> 1 })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
}

/** Deals each class's rows round the folds, carrying on where the last class stopped. Empty folds are dropped. */
export function stratifiedFolds(labels: number[], classCount: number, folds: number, random: Random): number[][] {
  const dealt = membersByClass(labels, classCount).flatMap((rows) => shuffled(rows, random));
  const places = membersByClass(
    dealt.map((_, place) => place % folds),
    Math.min(folds, dealt.length),
  );
  return places.map((fold) => fold.map((place) => dealt[place]).sort((a, b) => a - b));
}
