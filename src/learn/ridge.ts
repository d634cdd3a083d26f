import { membersByClass, range } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { withKernels } from '../kernels/kernels.js';
import { inverseFactor, solvePositive } from './cholesky.js';
import type { PairDistances } from './codes.js';
import {
  createMatrix,
  type Matrix,
  matrixAt,
  padded,
  pickRows,
  product,
  putLower,
  rowOf,
  sharedMatrix,
  takeMatrix,
  toArrays,
  transposed,
  windowOf,
} from './matrix.js';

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
  // V8 copies shared memory a byte at a time unless both ends are aligned, as padded rows are.
  const rows = size + classCount;
  return windowOf(sharedMatrix(rows, padded(size), executor), [0, rows], [0, size]);
}

/** What each class's examples should score for it. */
export function classTargets(labels: number[], classCount: number, balancing = USUAL_BALANCING): number[] {
  return membersByClass(labels, classCount).map(({ length }) => (labels.length / classCount / length) ** balancing);
}

/** Leaving a row out has a closed form: its residual is its weight over its entry on the inverse's diagonal. */
function heldOutOf(weights: Matrix, inverseDiagonal: Float32Array, labels: number[], targets: number[]): Matrix {
  const { columns, rows: classCount } = weights;
  const first = columns - inverseDiagonal.length;
  const scores = transposed(windowOf(weights, [0, classCount], [first, columns]));
  const { data } = scores;
  for (let place = 0; place < scores.rows; place++) {
    const start = place * classCount;
    const divisor = -inverseDiagonal[place];
    for (let at = start; at < start + classCount; at++) data[at] /= divisor;
    data[start + labels[first + place]] += targets[labels[first + place]];
  }
  return scores;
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
    system.data[row * system.stride + row] += ridge;
    system.data[(size + label) * system.stride + row] = targets[label];
  }
  const { solution, inverseDiagonal } = await solvePositive(system, heldOutCount, executor);
  return { weights: solution, heldOutScores: toArrays(heldOutOf(solution, inverseDiagonal, labels, targets)) };
}

/**
 * Leaving several rows out has one too: their residuals r solve B·r = their weights, where B is their block of the
 * inverse U·Uᵀ. Gives r for each class.
 */
function groupResiduals(rows: number[], upper: Matrix, weights: Matrix): Matrix {
  const own = pickRows(upper, rows);
  const factor = inverseFactor(product(own, own));
  return product(pickColumns(weights, rows), product(factor, factor));
}

function pickColumns({ data, rows, stride }: Matrix, columns: number[]): Matrix {
  const values = range(rows).flatMap((row) => columns.map((column) => data[row * stride + column]));
  return createMatrix(rows, columns.length, Float32Array.from(values));
}

/** Few enough examples for work that is cubic in their number. */
export interface Sample extends PairDistances {
  labels: number[];
  classCount: number;
  /** Each of these lists of rows is held out as one. */
  together: number[][];
}

/** The sample's last rows, which are as even a draw from the classes as the whole. */
export function lastOfSample(sample: Sample, count: number): Sample {
  const first = Math.max(0, sample.labels.length - count);
  const span = [first, sample.labels.length];
  return {
    ...sample,
    distances: sample.distances.map((matrix) => windowOf(matrix, span, span)),
    labels: sample.labels.slice(first),
    together: sample.together
      .map((rows) => rows.filter((row) => row >= first).map((row) => row - first))
      .filter(({ length }) => length > 1),
  };
}

export type SmallRidgeProblem = RidgeProblem & Pick<Sample, 'distances' | 'together'> & { scales: number[] };

/** The same for a small set whose `pairDistances` are known, on one core and with held-out scores for every row. */
export function solveSmallRidge(problem: SmallRidgeProblem): { weights: Matrix; heldOut: Matrix } {
  const { distances, scales, labels, classCount, together } = problem;
  const [count, size] = [labels.length, padded(labels.length)];
  const targets = classTargets(labels, classCount, problem.balancing);
  return withKernels((kernels) => {
    const factor = kernels.allocate(4);
    const result = kernels.ridgeWeights(
      kernels.put(Uint32Array.from(distances, (matrix) => putLower(kernels, matrix))),
      kernels.put(Float32Array.from(scales)),
      scales.length,
      size,
      count,
      problem.ridge,
      kernels.put(new Int32Array(labels)),
      kernels.put(new Float32Array(targets)),
      classCount,
      factor,
    );
    const weights = takeMatrix(kernels, result + 4 * size, classCount, count);
    const heldOut = heldOutOf(weights, kernels.view(Float32Array, result, count), labels, targets);
    for (const rows of together) {
      const upper = matrixAt(kernels, kernels.view(Uint32Array, factor, 1)[0], count, count);
      const { data: residuals } = groupResiduals(rows, upper, weights);
      for (const [place, row] of rows.entries())
        rowOf(heldOut, row).set(
          targets.map((target, label) => (label === labels[row] ? target : 0) - residuals[label * rows.length + place]),
        );
    }
    return { weights, heldOut };
  });
}
