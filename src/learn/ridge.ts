import { membersByClass } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { withKernels } from '../kernels/kernels.js';
import { solvePositive } from './cholesky.js';
import { type Matrix, padded, sharedMatrix, takeMatrix } from './matrix.js';

const USUAL_BALANCING = 0.25;

export interface RidgeProblem {
  labels: number[];
  classCount: number;
  ridge: number;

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

/** Leaving a row out has a closed form: its residual is its weight over its entry on the inverse's diagonal. */
function withHeldOut(
  weights: Matrix,
  inverseDiagonal: Float32Array,
  labels: number[],
  targets: number[],
): RidgeSolution {
  const { data, stride, columns } = weights;
  const heldOutScores = Array.from(inverseDiagonal, (diagonal, index) => {
    const row = columns - inverseDiagonal.length + index;
    const scores: number[] = [];
    for (let label = 0; label < targets.length; label++) scores.push(-data[label * stride + row] / diagonal);
    scores[labels[row]] += targets[labels[row]];
    return scores;
  });
  return { weights, heldOutScores };
}

/**
 * One-against-rest kernel ridge regression, with held-out scores for the last `heldOutCount` rows. `system` holds the
 * kernel's lower triangle, and is overwritten.
 */
export async function solveRidge(
  system: Matrix,
  { labels, classCount, ridge, heldOutCount, balancing }: RidgeProblem & { heldOutCount: number },
  executor: Executor,
): Promise<RidgeSolution> {
  const size = labels.length;
  const targets = classTargets(labels, classCount, balancing);
  for (const [row, label] of labels.entries()) {
    system.data[row * size + row] += ridge;
    system.data[(size + label) * size + row] = targets[label];
  }
  const { solution, inverseDiagonal } = await solvePositive(system, heldOutCount, executor);
  return withHeldOut(solution, inverseDiagonal, labels, targets);
}

/** The same for a small set whose `pairDistances` are known, on one core and with held-out scores for every row. */
export function solveSmallRidge(problem: RidgeProblem & { distances: Matrix[]; scales: number[] }): RidgeSolution {
  const { distances, scales, labels, classCount } = problem;
  const [count, size] = [labels.length, padded(labels.length)];
  const targets = classTargets(labels, classCount, problem.balancing);
  return withKernels((kernels) => {
    const result = kernels.ridgeWeights(
      kernels.put(Uint32Array.from(distances, ({ data }) => kernels.put(data))),
      kernels.put(Float32Array.from(scales)),
      scales.length,
      size,
      count,
      problem.ridge,
      kernels.put(new Int32Array(labels)),
      kernels.put(new Float32Array(targets)),
      classCount,
    );
    const weights = takeMatrix(kernels, result + 4 * size, classCount, count);
    return withHeldOut(weights, kernels.view(Float32Array, result, count), labels, targets);
  });
}
