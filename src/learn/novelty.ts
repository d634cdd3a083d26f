// Tells whether a shape belongs to no class. Each block votes by a ridge classifier of its own, with fixed settings:
// tuning leans on the block that best parts the known classes, and strangers often differ in the others.
import { groupBy, mean, membersByClass, pick, range, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { blockDistances, type Codes, gaussianOf, pickCodes } from './codes.js';
import { createMatrix, type Matrix, placeOfLargest, product, rowOf } from './matrix.js';
import { highest, hullDistance } from './neighbours.js';
import { type Sample, solveSmallRidge } from './ridge.js';

export interface NoveltySettings {
  /** Each block's mean squared distance. */
  spreads: number[];
  /** For each class, the remoteness that few of its own examples pass. Some classes vary far more than others. */
  reach: number[];
  /** The strangeness past which a shape is unknown. */
  threshold: number;
}

export interface Novelty extends NoveltySettings {
  /** A row for each block and class, and a column for each example. */
  votes: Float32Array;
}

const SHARPNESS = 0.25;
const RIDGE = 0.015;
/** More neighbours make a hull no better, and cost their square. */
const HULL_POINTS = 8;
/** The share of a model's own kind of shapes that it may call unknown. */
const FALSE_ALARMS = 0.035;
const REMOTENESS_WEIGHT = 0.3;
const REACH_DEVIATIONS = 1.7;
/** A class's deviation starts from this much, with the weight of one example. */
const PRIOR_DEVIATION = 0.3;
/** A training set of very regular shapes does not make a near miss unknown. */
const LEAST_THRESHOLD = 0.5;
/** Divided by the number of examples and added to the threshold, since a few say little about the rest. */
const SMALL_SET_MARGIN = 1;

function consensus(blockScores: Float32Array[]): number {
  const totals = new Float32Array(blockScores[0].length);
  for (const scores of blockScores) for (let label = 0; label < totals.length; label++) totals[label] += scores[label];
  return placeOfLargest(totals);
}

/** How far the blocks' scores are from a clean vote for one class: 0 if they are one, and about 1 for no vote. */
function misfit(blockScores: Float32Array[]): number {
  const best = consensus(blockScores);
  let total = 0;
  for (const scores of blockScores) {
    let squares = Math.max(0, 1 - scores[best]) ** 2;
    for (let label = 0; label < scores.length; label++) if (label !== best) squares += scores[label] * scores[label];
    total += Math.sqrt(squares);
  }
  return total / blockScores.length;
}

/** The nearest of some members of a class, given each block's distances to all examples. */
function hullPoints(distances: Float32Array[], spreads: number[], members: number[]): number[] {
  const closeness = new Float32Array(members.length);
  for (let block = 0; block < distances.length; block++) {
    const values = distances[block];
    for (let place = 0; place < members.length; place++) closeness[place] -= values[members[place]] / spreads[block];
  }
  return pick(members, highest(closeness, HULL_POINTS));
}

/** An entry of a symmetric matrix, of which only the lower triangle is filled. */
function entryOf({ data, stride }: Matrix, a: number, b: number): number {
  return data[Math.max(a, b) * stride + Math.min(a, b)];
}

/**
 * The mean over blocks of the log of the squared distance to the flat through `points`. `among` holds each block's
 * distances between them, at the rows and columns `places`.
 */
function remoteness(
  distances: Float32Array[],
  spreads: number[],
  points: number[],
  { among, places }: { among: Matrix[]; places: number[] },
): number {
  let total = 0;
  for (let block = 0; block < spreads.length; block++) {
    const toPoints: number[] = [];
    const between: number[] = [];
    for (let i = 0; i < points.length; i++) {
      toPoints.push(distances[block][points[i]] / spreads[block]);
      for (let j = 0; j <= i; j++) between.push(entryOf(among[block], places[i], places[j]) / spreads[block]);
    }
    total += Math.log(hullDistance(toPoints, between));
  }
  return total / spreads.length;
}

function reachOf(values: number[]): number {
  // A class of one example may be as wide as the whole set, whose mean squared distance is 1.
  if (values.length === 0) return 0;
  const centre = mean(values);
  return (
    centre +
    REACH_DEVIATIONS *
      Math.sqrt((sum(values.map((value) => (value - centre) ** 2)) + PRIOR_DEVIATION ** 2) / values.length)
  );
}

/** Fits the votes, and sets the bar by leaving each example out in turn. */
export async function fitNovelty(
  { distances, spreads, labels, classCount, together }: Sample,
  executor: Executor,
): Promise<Novelty> {
  const voters = await executor.map(
    solveSmallRidge,
    spreads.map((spread, block) => ({
      distances: [distances[block]],
      scales: [SHARPNESS / spread],
      labels,
      classCount,
      together,
      ridge: RIDGE,
      balancing: 0,
    })),
  );
  const size = labels.length;
  const own = spreads.map(() => new Float32Array(size));
  const signs = membersByClass(labels, classCount).map((members) =>
    (members.length > 1 ? members : []).map((self) => {
      for (let block = 0; block < own.length; block++)
        for (const other of members) own[block][other] = entryOf(distances[block], self, other);
      const points = hullPoints(
        own,
        spreads,
        members.filter((row) => row !== self),
      );
      return {
        misfit: misfit(voters.map(({ heldOut }) => rowOf(heldOut, self))),
        remoteness: remoteness(own, spreads, points, { among: distances, places: points }),
      };
    }),
  );
  const reach = signs.map((members) => reachOf(members.map((sign) => sign.remoteness)));
  const strangeness = signs.flatMap((members, label) =>
    members.map((sign) => sign.misfit + REMOTENESS_WEIGHT * (sign.remoteness - reach[label])),
  );
  const quantile = strangeness.sort((a, b) => b - a)[Math.floor(FALSE_ALARMS * strangeness.length)] ?? 0;
  const votes = new Float32Array(spreads.length * classCount * size);
  for (const [block, { weights }] of voters.entries()) votes.set(weights.data, block * classCount * size);
  return {
    spreads,
    reach,
    threshold: Math.max(quantile, LEAST_THRESHOLD) + SMALL_SET_MARGIN / (strangeness.length + 1),
    votes,
  };
}

const allPoints = (hulls: { points: number[] }[]) => [...new Set(hulls.flatMap(({ points }) => points))];

/** Hulls in a small class share most of their points, and one table of distances then costs less than one each. */
function hullBatches<Hull extends { points: number[] }>(hulls: Hull[]): Hull[][] {
  return allPoints(hulls).length ** 2 <= hulls.length * HULL_POINTS ** 2 ? [hulls] : hulls.map((hull) => [hull]);
}

/**
 * How far past the bar each query is; one above 0 is unknown. `examples` and `labels` are those that
 * `novelty` was fitted to, and `distances` each block's from the queries to them.
 */
export function strangenessOf(
  { spreads, reach, threshold, votes }: Novelty,
  examples: Codes,
  labels: ArrayLike<number>,
  distances: Matrix[],
): number[] {
  const scores = distances.map((matrix, block) => {
    const kernel = gaussianOf([matrix], [SHARPNESS / spreads[block]]);
    return product(
      kernel,
      createMatrix(reach.length, examples.rows, votes.subarray(block * reach.length * examples.rows)),
    );
  });
  const members = membersByClass(Array.from(labels), reach.length);
  const queries = range(distances[0].rows).map((query) => {
    const blockScores = scores.map((matrix) => rowOf(matrix, query));
    const label = consensus(blockScores);
    const own = distances.map((matrix) => rowOf(matrix, query));
    return { query, label, own, misfit: misfit(blockScores), points: hullPoints(own, spreads, members[label]) };
  });
  const strangeness = range(queries.length);
  for (const batch of groupBy(queries, ({ label }) => label).flatMap(hullBatches)) {
    const rows = allPoints(batch);
    const codes = pickCodes(examples, rows);
    const among = blockDistances(codes, codes);
    for (const { query, label, own, misfit, points } of batch) {
      const distance = remoteness(own, spreads, points, { among, places: points.map((row) => rows.indexOf(row)) });
      strangeness[query] = misfit + REMOTENESS_WEIGHT * (distance - reach[label]) - threshold;
    }
  }
  return strangeness;
}
