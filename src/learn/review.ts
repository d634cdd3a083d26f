// Which label would teach a classifier most: margin sampling (Scheffer, Decomain and Wrobel 2001).
import { rankDescending } from '../base/arrays.js';

export interface Doubt {
  /** The two likeliest classes. */
  best: number;
  second: number;
  /** The first one's probability, and its lead over the second's. */
  probability: number;
  margin: number;
  /** To the nearest labelled row, from 0 to 1. */
  similarity: number;
}

/** Each further row that is torn between the same two classes counts as this much surer, so that a batch is varied. */
const REPEAT_PENALTY = 0.02;

export function doubtOf(probabilities: number[], similarity: number): Doubt {
  const [best, second] = rankDescending(probabilities);
  return {
    best,
    second,
    probability: probabilities[best],
    margin: probabilities[best] - probabilities[second],
    similarity,
  };
}

/** The rows, the most informative first. A wide margin counts for less far from the labels, where new kinds lie. */
export function reviewOrder(doubts: Doubt[]): number[] {
  const repeats = new Map<string, number>();
  const needs = doubts.map(({ margin, similarity }) => -margin * similarity);
  for (const row of rankDescending(needs)) {
    const { best, second } = doubts[row];
    const pair = `${Math.min(best, second)} ${Math.max(best, second)}`;
    const earlier = repeats.get(pair) ?? 0;
    repeats.set(pair, earlier + 1);
    needs[row] -= REPEAT_PENALTY * earlier;
  }
  return rankDescending(needs);
}
