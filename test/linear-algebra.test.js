import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, sum } from '../src/base/arrays.js';
import { inlineExecutor } from '../src/base/executor.js';
import { seededRandom } from '../src/base/random.js';
import { fitSharpness, softmax } from '../src/learn/calibration.js';
import { solvePositive } from '../src/learn/cholesky.js';
import { fillKernel, fillSimilarities, pairDistances, similarities, stackCodes } from '../src/learn/codes.js';
import { solveLowRank } from '../src/learn/low-rank.js';
import { copyInto, createMatrix, product, rowOf, windowOf } from '../src/learn/matrix.js';
import { hullDistance } from '../src/learn/neighbours.js';
import { ridgeSystem, solveRidge, solveSmallRidge } from '../src/learn/ridge.js';
import { tuneKernel } from '../src/learn/ridge-tuning.js';
import { threadExecutor } from '../src/node/workers/executor.js';
import { distance, fixture, near } from './support/check.js';

const random = seededRandom(6);
const randomMatrix = (rows, columns) =>
  createMatrix(
    rows,
    columns,
    Float32Array.from({ length: rows * columns }, () => random() - 0.5),
  );
const randomCodes = (length) => Int8Array.from({ length }, () => 254 * random() - 127);
const rowsOf = (matrix) => range(matrix.rows).map((row) => [...rowOf(matrix, row)]);
const dot = (a, b) => sum(a.map((value, k) => value * b[k]));

test('products match plain loops at awkward sizes', () => {
  for (const [rows, columns, depth] of [
    [1, 1, 1],
    [3, 5, 7],
    [258, 6, 411],
    [2, 261, 9],
  ]) {
    const [a, b] = [randomMatrix(rows, depth), randomMatrix(columns, depth)];
    near(
      rowsOf(product(a, b)),
      rowsOf(a).map((left) => rowsOf(b).map((right) => dot(left, right))),
      1e-4,
    );
  }
});

test('similarities match plain loops, block by block', () => {
  const [a, b] = [5, 101].map((count) => range(count).map(() => randomCodes(30)));
  const expected = a.map((x) =>
    b.map((y) => Math.exp(-1e-5 * distance(x.slice(0, 9), y) ** 2 - 3e-6 * distance(x.slice(9), y.slice(9)) ** 2)),
  );
  near(rowsOf(similarities(stackCodes(a, [9, 21]), stackCodes(b, [9, 21]), [1e-5, 3e-6])), expected);
});

test('kernel ridge and its leave-one-out scores match scikit-learn', async () => {
  const { codes: rows, labels, weights, heldOut } = JSON.parse(fixture('sklearn.json')).ridge;
  const codes = stackCodes(rows, [11]);
  for (const heldOutCount of [18, 7]) {
    const system = ridgeSystem(18, 3, inlineExecutor);
    fillSimilarities({ a: codes, b: codes, scales: [1e-5], target: windowOf(system, [0, 18], [0, 18]) });
    const solved = await solveRidge(system, { labels, classCount: 3, ridge: 0.05, heldOutCount }, inlineExecutor);
    near(rowsOf(solved.weights), weights, 1e-4);
    near(solved.heldOutScores, heldOut.slice(-heldOutCount), 1e-4);
  }
});

test('rows that are held out together get the scores of a fit without them all', async () => {
  const rows = range(19).map(() => randomCodes(10));
  const labels = range(19).map((row) => row % 3);
  const fit = async (count, together) => {
    const { distances } = await pairDistances(stackCodes(rows.slice(0, count), [10]), 1, inlineExecutor);
    const problem = { distances, scales: [1e-5], classCount: 3, ridge: 0.05, balancing: 0, together };
    return solveSmallRidge({ ...problem, labels: labels.slice(0, count) });
  };
  const kernel = similarities(stackCodes(rows.slice(16), [10]), stackCodes(rows.slice(0, 16), [10]), [1e-5]);
  const together = [
    [2, 7],
    [16, 17, 18],
  ];
  const expected = rowsOf(product(kernel, (await fit(16, [])).weights));
  near(rowsOf((await fit(19, together)).heldOut).slice(16), expected, 1e-4);
});

test('a system of many blocks is solved, to the same bits on threads', async () => {
  const size = 701;
  const factor = randomMatrix(size, 40);
  const matrix = product(factor, factor);
  for (const row of range(size)) matrix.data[row * size + row] += 1;
  const answer = randomMatrix(2, size);
  const solutions = [];
  for (const executor of [inlineExecutor, threadExecutor(3)]) {
    const system = ridgeSystem(size, 2, executor);
    copyInto(windowOf(system, [0, size], [0, size]), matrix);
    copyInto(windowOf(system, [size, size + 2], [0, size]), product(answer, matrix));
    solutions.push((await solvePositive(system, 50, executor)).solution);
  }
  near(solutions[0].data, answer.data, 1e-3);
  assert.deepEqual(solutions[0], solutions[1]);
});

test('tuning leans on the block that carries the classes', async () => {
  const labels = range(60).map((row) => row % 6);
  const centres = range(6).map(() => randomCodes(4));
  const rows = labels.map((label) => [...randomCodes(8), ...centres[label].map((value) => value / 2 + 20 * random())]);
  const pairs = await pairDistances(stackCodes(rows, [8, 4]), 1, inlineExecutor);
  const { scales } = await tuneKernel({ ...pairs, labels, classCount: 6, together: [] }, labels.length, inlineExecutor);
  assert.ok(scales[1] * pairs.spreads[1] > 3 * scales[0] * pairs.spreads[0]);
});

test('calibration recovers the sharpness that drew the labels, and stays unsure after a few', () => {
  const scores = range(5000).map(() => [random(), random()]);
  const labels = scores.map((row) => Number(random() < softmax(row, 4)[1]));
  near(fitSharpness(scores, labels), 4, 0.3);
  near(
    softmax(
      [1, 0],
      fitSharpness(
        [
          [1, 0],
          [0, 1],
        ],
        [0, 1],
      ),
    )[0],
    3 / 4,
    1e-3,
  );
});

test('the hull distance is to the flat through the points, not to the nearest of them', () => {
  // The points (−1, 0) and (1, 0), seen from (0, 0.5).
  near(hullDistance([1.25, 1.25], [0, 4, 0]), 0.25, 0.011);
});

function lowRankProblem(size, rank, executor) {
  const draw = seededRandom(5);
  const labels = range(size).map((row) => row % 3);
  const rows = labels.map((label) => Int8Array.from(range(12), (at) => 60 * draw() + (at === label ? 40 : 0)));
  const codesOf = (chosen) =>
    stackCodes(
      chosen.map((row) => rows[row]),
      [12],
      executor.allocate,
    );
  return {
    landmarks: codesOf(range(rank)),
    scales: [2e-4],
    ridge: 0.1,
    labels,
    classCount: 3,
    codesOf,
    heldOut: range(20),
  };
}

test('at full rank, the low-rank solve gives the exact scores, fitted and held out', async () => {
  const problem = lowRankProblem(300, 300, inlineExecutor);
  const system = ridgeSystem(300, 3, inlineExecutor);
  await fillKernel(system, problem.landmarks, problem.scales, inlineExecutor);
  const exact = await solveRidge(system, { ...problem, heldOutCount: 300 }, inlineExecutor);
  const { weights, heldOutScores } = await solveLowRank(problem, inlineExecutor);
  const kernel = similarities(problem.landmarks, problem.landmarks, problem.scales);
  near(product(kernel, weights).data, product(kernel, exact.weights).data, 0.02);
  near(heldOutScores, exact.heldOutScores.slice(0, 20), 0.02);
});

test("over several pages, a low-rank fit's held-out scores are those of a fit without the row", async () => {
  const problem = lowRankProblem(3300, 270, threadExecutor(2));
  const solved = await solveLowRank({ ...problem, heldOut: [3297, 3298, 3299] }, threadExecutor(2));
  assert.deepEqual(solved, await solveLowRank({ ...problem, heldOut: [3297, 3298, 3299] }, inlineExecutor));
  const { weights } = await solveLowRank({ ...problem, labels: problem.labels.slice(0, -1) }, inlineExecutor);
  const scores = product(similarities(problem.codesOf([3299]), problem.landmarks, problem.scales), weights);
  near(scores.data, solved.heldOutScores[2], 0.001);
});
