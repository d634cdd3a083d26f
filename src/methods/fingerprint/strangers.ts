// A few examples cannot show how far a stranger lies, since they hold none to learn it from. So a small model also
// judges a shape on a fixed scale: mostly by its `context` block, without what all shapes share.
import { argMax, mean, membersByClass, pick, range, spans } from '../../base/arrays.js';
import type { Description } from '../../descriptors/descriptors.js';
import { blockLengths, FINGERPRINT_DEFAULTS } from '../../descriptors/fingerprint.js';
import { blockDistances, type Codes, pickCodes, TILE_ROWS } from '../../learn/codes.js';
import { rowOf } from '../../learn/matrix.js';
import { sharpened } from '../../learn/sharpen.js';
import type { Vector } from '../../mesh/mesh.js';
import type { Prediction } from '../method.js';

/** With each block's mean squared distance to the sample, if that is small. */
export type Guess = Prediction & { meanDistances: number[] };

/** Each has a row for each mesh of the reference set's sample, but `widths`, which has a number for each class. */
export interface StrangerTensors {
  contexts: Int8Array;
  proportions: Float32Array;
  /** The mean distance between two of its contexts. */
  widths: Float32Array;
}

/** Up to the first number of shapes the fixed scale counts in full. By the second, the model's own bar has taken over. */
const FADE = [80, 240];
/** Past this many classes, it counts for less: they cover more of what may come, and share a stranger's scores out. */
const MANY_CLASSES = 25;

/**
 * A logistic regression for whether a shape is a stranger, fitted on draws of 2 and 5 classes with 2 and 8 examples
 * each. All terms but the first two are logs.
 */
const WEIGHTS = {
  constant: 5.73,
  /** The model's own measure. */
  strangeness: 3.65,
  /** The distance to the class's nearest context, and that among its own. */
  nearest: 3.85,
  width: -3.25,
  /** Divided by the class's examples and added to `width`, since a few say little of it. */
  fewExamples: 3.8,
  /** The mean distances to the class's proportions, and to every example's `layout`. */
  proportions: 0.95,
  layout: 0.55,
  /** The mean size of the `surface` codes. Plain boxes have small ones, and look alike whatever their class. */
  detail: -3.2,
};
/** Added before taking logs, since smaller distances are noise. */
const DISTANCE_FLOOR = 0.02;
const PROPORTION_FLOOR = 0.05;
/** The last two terms stay within the range that the fit saw, so that a cylinder is doubted no more than a cupboard. */
const LEAST_LAYOUT = 2;
const DETAIL_RANGE = [4, 5];

const [CONTEXT_LENGTH, LAYOUT_LENGTH, SURFACE_LENGTH] = blockLengths(FINGERPRINT_DEFAULTS);
const LAYOUT_BLOCK = FINGERPRINT_DEFAULTS.blocks.indexOf('layout');
const LAYOUT_UNIT = 10_000;
/** The squared distance between two unrelated contexts is about this, which counts as 1. */
const UNRELATED = 200_000;

function contextsOf(meshes: Description[]): Codes {
  return sharpened(
    meshes.map(({ values }) => values as Int8Array),
    [CONTEXT_LENGTH],
  );
}

function proportionsOf([length, ...others]: Vector): number[] {
  return others.map((extent) => Math.log(extent / length + DISTANCE_FLOOR));
}

function detailOf({ values }: Description): number {
  const start = CONTEXT_LENGTH + LAYOUT_LENGTH;
  let total = 0;
  for (let at = start; at < start + SURFACE_LENGTH; at++) total += Math.abs(values[at]);
  return Math.min(DETAIL_RANGE[1], Math.max(DETAIL_RANGE[0], total / SURFACE_LENGTH));
}

function pickContexts(data: Int8Array, rows: number[]): Codes {
  return pickCodes({ data, rows: data.length / CONTEXT_LENGTH, blocks: [CONTEXT_LENGTH] }, rows);
}

export function isSmallSample(size: number): boolean {
  return size < FADE[1];
}

export function fitStrangers(sample: Description[], labels: number[], classCount: number): StrangerTensors {
  const contexts = contextsOf(sample).data;
  const widths = membersByClass(labels, classCount).map((members) => {
    if (members.length < 2) return 1;
    const own = pickContexts(contexts, members);
    return (mean(blockDistances(own, own)[0].data) * members.length) / (members.length - 1) / UNRELATED;
  });
  return {
    contexts,
    proportions: Float32Array.from(sample.flatMap(({ extents }) => proportionsOf(extents))),
    widths: Float32Array.from(widths),
  };
}

/** For each query, the chance that it is a stranger to the class that was guessed for it. */
export function strangerChances(
  { contexts, proportions, widths, labels }: StrangerTensors & { labels: Int32Array },
  queries: Description[],
  guesses: Guess[],
): number[] {
  const priorOdds =
    Math.min(1, (FADE[1] - labels.length) / (FADE[1] - FADE[0])) * Math.min(1, MANY_CLASSES / widths.length);
  const members = membersByClass(Array.from(labels), widths.length);
  const guessed = guesses.map(({ scores }) => argMax(scores));
  const chances = range(queries.length);
  for (const [label, rows] of membersByClass(guessed, widths.length).entries()) {
    for (const tile of spans(rows.length, TILE_ROWS).map((span) => rows.slice(...span))) {
      const [distances] = blockDistances(contextsOf(pick(queries, tile)), pickContexts(contexts, members[label]));
      for (const [place, row] of tile.entries()) {
        const [x, y] = proportionsOf(queries[row].extents);
        const gaps = members[label].map((other) =>
          Math.hypot(x - proportions[2 * other], y - proportions[2 * other + 1]),
        );
        const logOdds =
          WEIGHTS.constant +
          WEIGHTS.strangeness * guesses[row].strangeness +
          WEIGHTS.nearest * Math.log(Math.min(...rowOf(distances, place)) / UNRELATED + DISTANCE_FLOOR) +
          (WEIGHTS.width + WEIGHTS.fewExamples / members[label].length) * Math.log(widths[label] + DISTANCE_FLOOR) +
          WEIGHTS.proportions * Math.log(mean(gaps) + PROPORTION_FLOOR) +
          WEIGHTS.layout * Math.log(Math.max(LEAST_LAYOUT, guesses[row].meanDistances[LAYOUT_BLOCK] / LAYOUT_UNIT)) +
          WEIGHTS.detail * Math.log(detailOf(queries[row]));
        chances[row] = 1 / (1 + Math.exp(-logOdds) / priorOdds);
      }
    }
  }
  return chances;
}
