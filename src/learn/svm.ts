// One-against-all support vector machines with polynomial kernels.
import { range } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import { createMatrix, type Matrix, padded, product, putMatrix, rowOf } from './matrix.js';

export const KERNEL_DEGREES = { linear: 1, quadratic: 2, cubic: 3 };
export type KernelName = keyof typeof KERNEL_DEGREES;

export interface Svm {
  /** A row for each class and a column for each example. */
  weights: Float32Array;
  biases: Float32Array;
}

/** a·b if linear, else ((a·b / scale + 1) / 2) to the degree. With `scale` a usual a·a, the diagonal is near 1. */
export function polynomialKernel(a: Matrix, b: Matrix, name: KernelName, scale: number): Matrix {
  const kernel = product(a, b);
  if (name === 'linear') return kernel;
  const { data } = kernel;
  for (let at = 0; at < data.length; at++) {
    const base = (data[at] / scale + 1) / 2;
    data[at] = base * base * (name === 'cubic' ? base : 1);
  }
  return kernel;
}

interface Problem {
  /** Between all examples. */
  kernel: Matrix;
  labels: number[];
  classCount: number;
}

interface Solved {
  weights: Float32Array;
  bias: number;
  /** y − K · weights, for every example. */
  gradient: Float32Array;
}

/** Solves each class at each cost, in rising order and each from the last, without each fold's rows in turn. */
function solveAll(
  { kernel, labels, classCount }: Problem,
  folds: number[][],
  costs: number[],
  take: (solved: Solved, fold: number[], label: number, cost: number) => void,
): void {
  const size = padded(labels.length);
  withKernels((kernels) => {
    const matrix = putMatrix(kernels, kernel);
    const diagonal = kernels.put(
      Float32Array.from(range(size), (row) => (row < labels.length ? rowOf(kernel, row)[row] : 0)),
    );
    const addresses = range(5).map(() => kernels.put(new Float32Array(size)));
    const [low, high, weights, gradient] = addresses.map((address) =>
      kernels.view(Float32Array, address, labels.length),
    );
    for (const fold of folds) {
      for (let label = 0; label < classCount; label++) {
        weights.fill(0);
        for (let row = 0; row < labels.length; row++) gradient[row] = labels[row] === label ? 1 : -1;
        for (const [place, cost] of costs.entries()) {
          for (let row = 0; row < labels.length; row++) {
            low[row] = labels[row] === label ? 0 : -cost;
            high[row] = labels[row] === label ? cost : 0;
          }
          for (const row of fold) low[row] = high[row] = 0;
          const [lows, highs, solution, slopes, scratch] = addresses;
          take(
            {
              weights,
              gradient,
              bias: kernels.solveSvm(matrix, diagonal, size, lows, highs, solution, slopes, scratch),
            },
            fold,
            label,
            place,
          );
        }
      }
    }
  });
}

export function fitSvm(problem: Problem, cost: number): Svm {
  const svm = {
    weights: new Float32Array(problem.classCount * problem.labels.length),
    biases: new Float32Array(problem.classCount),
  };
  solveAll(problem, [[]], [cost], ({ weights, bias }, _fold, label) => {
    svm.weights.set(weights, label * weights.length);
    svm.biases[label] = bias;
  });
  return svm;
}

/** For each of the rising `costs`, each example's class scores from machines that did not see its fold. */
export function crossValidateSvm(problem: Problem, folds: number[][], costs: number[]): number[][][] {
  const { labels, classCount } = problem;
  const scores = costs.map(() => labels.map(() => new Array<number>(classCount).fill(0)));
  solveAll(problem, folds, costs, ({ gradient, bias }, fold, label, cost) => {
    for (const row of fold) scores[cost][row][label] = (labels[row] === label ? 1 : -1) - gradient[row] + bias;
  });
  return scores;
}

/** `kernel` has a row for each query and a column for each example. */
export function svmScores({ weights, biases }: Svm, kernel: Matrix): number[][] {
  const sums = product(kernel, createMatrix(biases.length, kernel.columns, weights));
  return range(kernel.rows).map((row) => Array.from(rowOf(sums, row), (value, label) => value + biases[label]));
}
