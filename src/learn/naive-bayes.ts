// Multinomial naive Bayes with Laplace smoothing: equations 1 and 2 of Tabia et al.
import { membersByClass, range, sum } from '../base/arrays.js';
import { createMatrix, type Matrix, product, rowOf } from './matrix.js';

export interface NaiveBayes {
  logPriors: Float32Array;
  /** A row for each class and a column for each word. */
  logLikelihoods: Float32Array;
}

/** Stands in for the size of a class that an inner fold left with no example. */
const ABSENT = 1e-3;

/** `counts` has a row for each example and a column for each word. Counts may be fractions. */
export function fitNaiveBayes(counts: Matrix, labels: number[], classCount: number): NaiveBayes {
  const words = counts.columns;
  const members = membersByClass(labels, classCount);
  const logLikelihoods = new Float32Array(classCount * words);
  for (const [label, rows] of members.entries()) {
    const smoothed = new Float64Array(words).fill(1);
    for (const row of rows)
      for (let word = 0; word < words; word++) smoothed[word] += counts.data[row * counts.stride + word];
    const total = sum(smoothed);
    logLikelihoods.set(
      smoothed.map((count) => Math.log(count / total)),
      label * words,
    );
  }
  return {
    logPriors: Float32Array.from(members, ({ length }) => Math.log((length || ABSENT) / labels.length)),
    logLikelihoods,
  };
}

/** For each row, the log of each class's prior times its likelihood. */
export function naiveBayesScores({ logPriors, logLikelihoods }: NaiveBayes, counts: Matrix): number[][] {
  const sums = product(counts, createMatrix(logPriors.length, counts.columns, logLikelihoods));
  return range(counts.rows).map((row) => Array.from(rowOf(sums, row), (value, label) => value + logPriors[label]));
}
