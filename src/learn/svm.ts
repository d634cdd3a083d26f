// One-against-all support vector machines with polynomial kernels.
import { range } from '../base/arrays.js';
import { type Address, withKernels } from '../kernels/kernels.js';
import { createMatrix, type Matrix, padded, product, putMatrix, rowOf } from './matrix.js';

export const KERNEL_DEGREES = { linear: 1, quadratic: 2, cubic: 3 };
export type KernelName = keyof typeof KERNEL_DEGREES;

export interface Svm {
  /** A row for each class and a column for each example. */
  weights: Float32Array;
  biases: Float32Array;
}

const LEFT_OUT = -1;

function raise(products: Float32Array, scale: number, isCubic: boolean): void {
  for (let at = 0; at < products.length; at++) {
    const base = (products[at] / scale + 1) / 2;
    products[at] = base * base * (isCubic ? base : 1);
  }
}

/** a·b if linear, else ((a·b / scale + 1) / 2) to the degree. With `scale` a usual a·a, the diagonal is near 1. */
export function polynomialKernel(a: Matrix, b: Matrix, name: KernelName, scale: number): Matrix {
  const kernel = product(a, b);
  if (name !== 'linear') raise(kernel.data, scale, name === 'cubic');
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
  /** K · weights, for every example. */
  outputs: Float32Array;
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
      Float32Array.from(range(size), (row) => (row < labels.length ? kernel.data[row * kernel.stride + row] : 0)),
    );
    const [weights, outputs] = [kernels.allocate(4 * size), kernels.allocate(4 * size)];
    const floatsAt = (address: Address) => kernels.view(Float32Array, address, size);
    for (const fold of folds) {
      const learned = new Int32Array(size).fill(LEFT_OUT);
      learned.set(labels);
      for (const row of fold) learned[row] = LEFT_OUT;
      const classes = kernels.put(learned);
      for (let label = 0; label < classCount; label++) {
        floatsAt(weights).fill(0);
        floatsAt(outputs).fill(0);
        for (let cost = 0; cost < costs.length; cost++) {
          const bias = kernels.solveSvm(matrix, diagonal, size, classes, label, costs[cost], weights, outputs);
          take({ weights: floatsAt(weights), outputs: floatsAt(outputs), bias }, fold, label, cost);
        }
      }
    }
  });
}

export function fitSvm(problem: Problem, cost: number): Svm {
  const examples = problem.labels.length;
  const svm = {
    weights: new Float32Array(problem.classCount * examples),
    biases: new Float32Array(problem.classCount),
  };
  solveAll(problem, [[]], [cost], ({ weights, bias }, _fold, label) => {
    svm.weights.set(weights.subarray(0, examples), label * examples);
    svm.biases[label] = bias;
  });
  return svm;
}

/** For each of the rising `costs`, each example's class scores from machines that did not see its fold. */
export function crossValidateSvm(problem: Problem, folds: number[][], costs: number[]): number[][][] {
  const { labels, classCount } = problem;
  const scores = costs.map(() => labels.map(() => new Array<number>(classCount).fill(0)));
  solveAll(problem, folds, costs, ({ outputs, bias }, fold, label, cost) => {
    for (let place = 0; place < fold.length; place++) scores[cost][fold[place]][label] = outputs[fold[place]] + bias;
  });
  return scores;
}

/** `kernel` has a row for each query and a column for each example. */
export function svmScores({ weights, biases }: Svm, kernel: Matrix): number[][] {
  const sums = product(kernel, createMatrix(biases.length, kernel.columns, weights));
  return range(kernel.rows).map((row) => Array.from(rowOf(sums, row), (value, label) => value + biases[label]));
}
