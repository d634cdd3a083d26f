import { append } from './multimap.js';

export type NonEmpty<T> = [T, ...T[]];

export function range(length: number): number[] {
  const numbers = new Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function product(values: readonly number[]): number {
  return values.reduce((total, value) => total * value, 1);
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The index of the first largest value. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

export function argMin(values: ArrayLike<number>): number {
  return argMax(Array.from(values, (value) => -value));
}

/** Indices from the largest value to the smallest; ties keep their order. */
export function rankDescending(values: ArrayLike<number>): number[] {
  return range(values.length).sort((a, b) => values[b] - values[a]);
}

export function pick<T>(values: ArrayLike<T>, indices: readonly number[]): T[] {
  return indices.map((index) => values[index]);
}

/** Cuts 0..length into consecutive [start, end) spans of at most `size`. */
export function spans(length: number, size: number): [start: number, end: number][] {
  return range(Math.ceil(length / size)).map((index) => [index * size, Math.min(length, (index + 1) * size)]);
}

/** For each class, the indices that carry it. */
export function membersByClass(labels: readonly number[], classCount: number): number[][] {
  const members = range(classCount).map((): number[] => []);
  for (let index = 0; index < labels.length; index++) members[labels[index]].push(index);
  return members;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** At most `count` of the indices below `length`, evenly spaced. */
export function evenlyAmong(length: number, count: number): number[] {
  return length <= count ? range(length) : range(count).map((place) => Math.floor((place * length) / count));
}

/** The items that share each key, in order of their first. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return [...groups.values()];
}
