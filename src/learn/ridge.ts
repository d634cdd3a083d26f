import { membersByClass, range } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { solvePositive } from './cholesky.js';
import { type Matrix, sharedMatrix } from './matrix.js';

const USUAL_BALANCING = 0.25;

export interface RidgeProblem {
  labels: number[];
  classCount: number;
  ridge: number;
  /** How many of the last rows get leave-one-out scores. */
  heldOutCount: number;
  /** At 0 large classes win every doubt, and at 1 all classes weigh the same, which overshoots. */
  balancing?: number;
}

export interface RidgeSolution {
  /** A row for each class and a column for each example. */
  weights: Matrix;
  /** The class scores that each of the last rows would get from a fit without it. */
  heldOutScores: number[][];
}

/** Room for a kernel matrix, with a row under it for each class's targets. */
export function ridgeSystem(size: number, classCount: number, executor: Executor): Matrix {
  return sharedMatrix(size + classCount, size, executor);
}

/** What each class's examples should score for it. */
export function classTargets(labels: number[], classCount: number, balancing = USUAL_BALANCING): number[] {
  return membersByClass(labels, classCount).map(({ length }) => (labels.length / classCount / length) ** balancing);
}

/** One-against-rest kernel ridge regression. `system` holds the kernel's lower triangle, and is overwritten. */
export async function solveRidge(
  system: Matrix,
  { labels, classCount, ridge, heldOutCount, balancing }: RidgeProblem,
  executor: Executor,
): Promise<RidgeSolution> {
  const size = labels.length;
  const targets = classTargets(labels, classCount, balancing);
  for (const [row, label] of labels.entries()) {
    system.data[row * size + row] += ridge;
    system.data[(size + label) * size + row] = targets[label];
  }
  const { solution: weights, inverseDiagonal } = await solvePositive(system, heldOutCount, executor);
  // Leaving a row out has a closed form: its residual is its weight over its entry on the inverse's diagonal.
  const heldOutScores = Array.from(inverseDiagonal, (diagonal, index) => {
    const row = size - heldOutCount + index;
    return range(classCount).map(
      (label) => (label === labels[row] ? targets[label] : 0) - weights.data[label * size + row] / diagonal,
    );
  });
  return { weights, heldOutScores };
}
