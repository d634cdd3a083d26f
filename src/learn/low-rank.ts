// Kernel ridge regression on all rows, with weights on a few landmarks alone (the subset of regressors; Rasmussen and
// Williams 2006, section 8.3.1). Rows pass through a page at a time, so time is linear in them and memory is fixed.
import { range, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { backSubstitute, type Factor, factorise, forwardSubstitute } from './cholesky.js';
import { type Codes, fillKernel, similarities, sliceCodes, TILE_ROWS } from './codes.js';
import { addProduct, type Matrix, product, rowOf, sharedMatrix, squaredNorm, transposed, windowOf } from './matrix.js';
import { classTargets, type RidgeSolution } from './ridge.js';

export interface LowRankProblem {
  landmarks: Codes;
  scales: number[];
  ridge: number;
  labels: number[];
  classCount: number;
  /** The codes of some rows, in memory that tasks can share. */
  codesOf(rows: number[]): Codes;
  /** The rows that get leave-one-out scores. */
  heldOut: number[];
}

/** Keeps the landmarks' kernel matrix positive in float32, even when some are near copies. */
const JITTER = 0.002;
const ROWS_A_TASK = 2 * TILE_ROWS;
const PAGE_ROWS = 16 * ROWS_A_TASK;
const SUM_ROWS = 256;

interface FeatureTask {
  codes: Codes;
  landmarks: Codes;
  scales: number[];
  basis: Factor;
}

/**
 * Coordinates in which dot products give the kernel. Summing the kernel values' own products would be less work, but
 * it squares a condition number that float32 can only just hold.
 */
function featuresOf({ codes, landmarks, scales, basis }: FeatureTask): Matrix {
  const features = similarities(codes, landmarks, scales);
  forwardSubstitute(basis, features);
  return features;
}

export function fillFeatureColumns(task: FeatureTask & { target: Matrix }): void {
  transposed(featuresOf(task), task.target);
}

/** Adds the products of a page's rows to a strip of the lower triangle. */
export function addStrip({ system, page, rows }: { system: Matrix; page: Matrix; rows: number[] }): void {
  const columns = [0, Math.min(rows[1], system.columns)];
  const all = [0, page.columns];
  addProduct(windowOf(system, rows, columns), windowOf(page, rows, all), windowOf(page, columns, all));
}

/** Each row's scores, and its leverage: the share of them that is its own target's doing. */
export function fitAndLeverage(task: FeatureTask & { normal: Factor; solution: Matrix }) {
  const features = featuresOf(task);
  const scores = product(features, task.solution);
  forwardSubstitute(task.normal, features);
  return range(features.rows).map((row) => ({
    scores: [...rowOf(scores, row)],
    leverage: squaredNorm(rowOf(features, row)),
  }));
}

function addToDiagonal({ data, columns, stride }: Matrix, value: number): void {
  for (let row = 0; row < columns; row++) data[row * stride + row] += value;
}

export async function solveLowRank(problem: LowRankProblem, executor: Executor): Promise<RidgeSolution> {
  const { landmarks, scales, labels, classCount, codesOf, heldOut } = problem;
  const rank = landmarks.rows;
  const kernel = sharedMatrix(rank, rank, executor);
  await fillKernel(kernel, landmarks, scales, executor);
  addToDiagonal(kernel, JITTER);
  const basis = await factorise(kernel, executor);
  const tasksOn = (codes: Codes) =>
    spans(codes.rows, ROWS_A_TASK).map((span) => ({ span, codes: sliceCodes(codes, span), landmarks, scales, basis }));

  // Under the features' products with each other lie their products with each class's targets.
  const system = sharedMatrix(rank + classCount, rank, executor);
  const room = sharedMatrix(system.rows, PAGE_ROWS, executor);
  const targets = classTargets(labels, classCount);
  for (const [start, end] of spans(labels.length, PAGE_ROWS)) {
    const rows = range(end - start).map((place) => start + place);
    const page = windowOf(room, [0, room.rows], [0, rows.length]);
    await executor.map(
      fillFeatureColumns,
      tasksOn(codesOf(rows)).map((task) => ({ ...task, target: windowOf(page, [0, rank], task.span) })),
    );
    page.data.fill(0, rank * page.stride);
    for (const [place, row] of rows.entries())
      page.data[(rank + labels[row]) * page.stride + place] = targets[labels[row]];
    await executor.map(
      addStrip,
      spans(system.rows, SUM_ROWS)
        .reverse()
        .map((strip) => ({ system, page, rows: strip })),
    );
  }
  addToDiagonal(system, problem.ridge);
  const normal = await factorise(system, executor);
  const solution = backSubstitute(normal, windowOf(system, [rank, system.rows], [0, rank]));

  const fits = await executor.map(
    fitAndLeverage,
    tasksOn(codesOf(heldOut)).map((task) => ({ ...task, normal, solution })),
  );
  const heldOutScores = fits.flat().map(({ scores, leverage }, place) => {
    const own = labels[heldOut[place]];
    return scores.map((score, label) => (score - (label === own ? leverage * targets[own] : 0)) / (1 - leverage));
  });
  return { weights: backSubstitute(basis, solution), heldOutScores };
}
