// The training meshes as codes. Every method keeps one, to name a mesh's nearest examples and to tell when it is
// unknown.
import { pick, spans, sum } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom } from '../base/random.js';
import {
  blockDistances,
  type Codes,
  gaussianOf,
  pairDistances,
  sliceCodes,
  stackCodes,
  TILE_ROWS,
} from '../learn/codes.js';
import type { DistanceTable } from '../learn/distance-table.js';
import { type Matrix, rowOf, windowOf } from '../learn/matrix.js';
import { nearestOf } from '../learn/neighbours.js';
import { fitNovelty, type NoveltySettings, strangenessOf } from '../learn/novelty.js';
import type { Sample } from '../learn/ridge.js';
import { balancedOrder, sharedGroups } from '../learn/sampling.js';
import type { Prediction, TrainingSet } from './method.js';

export interface ReferenceSet {
  /** Only a fold's model, which is never saved, has a `table`. */
  settings: { blocks: number[]; novelty: NoveltySettings; table?: DistanceTable };
  /** `labels` and `votes` are of the sample, which is the last rows of `references`. */
  tensors: { references: Int8Array; labels: Int32Array; votes: Float32Array };
}

export interface FittedReferences {
  referenceSet: ReferenceSet;
  /** The training row of each reference. */
  order: number[];
  codes: Codes;
  /** An even sample of the classes, with no copies within one. */
  sample: Sample;
}

const SAMPLE_LIMIT = 1000;
const LEAST_SAMPLES_A_CLASS = 2;

export function sampleSize(classCount: number): number {
  return Math.max(SAMPLE_LIMIT, LEAST_SAMPLES_A_CLASS * classCount);
}

/** `leastSpread` is the squared distance that noise alone puts between two codes of a block. */
export async function fitReferences(
  { rows, blocks, table, leastSpread }: Pick<Codes, 'blocks' | 'table'> & { rows: Int8Array[]; leastSpread: number },
  set: TrainingSet,
  executor: Executor,
): Promise<FittedReferences> {
  const { labels, classCount, groups } = set;
  const { order, distinctCount } = balancedOrder(set, seededRandom(set.seed));
  order.reverse();
  const codes = { ...stackCodes(pick(rows, order), blocks, executor.allocate), table };
  const first = order.length - Math.min(distinctCount, sampleSize(classCount));
  const sample = {
    ...(await pairDistances(sliceCodes(codes, [first, order.length]), leastSpread, executor)),
    labels: pick(labels, order.slice(first)),
    classCount,
    together: sharedGroups(pick(groups, order.slice(first))),
  };
  const { votes, ...novelty } = await fitNovelty(sample, executor);
  const tensors = { references: codes.data, labels: Int32Array.from(sample.labels), votes };
  return { referenceSet: { settings: { blocks, novelty, ...(table && { table }) }, tensors }, order, codes, sample };
}

export function referenceCodes({ settings: { blocks, table }, tensors: { references } }: ReferenceSet): Codes {
  return { data: references, rows: references.length / sum(blocks), blocks, table };
}

/** The queries' kernel with every reference, how strange each query is, and each block's distances to the sample. */
export function compareWith(
  referenceSet: ReferenceSet,
  queries: Codes,
  scales: number[],
): { kernel: Matrix; strangeness: number[]; toSample: Matrix[] } {
  const { labels, votes } = referenceSet.tensors;
  const codes = referenceCodes(referenceSet);
  const sample = [codes.rows - labels.length, codes.rows];
  const distances = blockDistances(queries, codes);
  const toSample = distances.map((matrix) => windowOf(matrix, [0, matrix.rows], sample));
  return {
    kernel: gaussianOf(distances, scales),
    strangeness: strangenessOf(
      { ...referenceSet.settings.novelty, votes },
      sliceCodes(codes, sample),
      labels,
      toSample,
    ),
    toSample,
  };
}

/** For a method that has no kernel of its own. */
export function consultReferences({
  state,
  queries,
}: {
  state: ReferenceSet;
  queries: Codes;
}): Omit<Prediction, 'scores'>[] {
  const { spreads } = state.settings.novelty;
  const { kernel, strangeness } = compareWith(
    state,
    queries,
    spreads.map((spread) => 1 / spread / spreads.length),
  );
  return strangeness.map((value, query) => ({ strangeness: value, nearest: nearestOf(rowOf(kernel, query), 1) }));
}

/** Runs `task` on the queries a tile at a time. The references are put where every task can read them without a copy. */
export async function mapQueries<State extends ReferenceSet, Result>(
  task: (input: { state: State; queries: Codes }) => Result[],
  given: State,
  rows: Int8Array[],
  executor: Executor,
): Promise<Result[]> {
  let state = given;
  if (rows.length > TILE_ROWS && given.tensors.references.buffer instanceof ArrayBuffer) {
    const references = new Int8Array(executor.allocate(given.tensors.references.length));
    references.set(given.tensors.references);
    state = { ...given, tensors: { ...given.tensors, references } };
  }
  const tasks = spans(rows.length, TILE_ROWS).map((span) => ({
    state,
    queries: stackCodes(rows.slice(...span), given.settings.blocks),
  }));
  return (await executor.map(task, tasks)).flat();
}
