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
import type { TableRows } from '../learn/distance-table.js';
import { type Matrix, rowOf, windowOf } from '../learn/matrix.js';
import { nearestOf } from '../learn/neighbours.js';
import { fitNovelty, type NoveltySettings, strangenessOf } from '../learn/novelty.js';
import type { Sample } from '../learn/ridge.js';
import { balancedOrder, sharedGroups } from '../learn/sampling.js';
import type { Placed, Prediction, TrainingSet } from './method.js';

export interface ReferenceSet {
  settings: { blocks: number[]; novelty: NoveltySettings };
  /**
   * `labels` and `votes` are of the sample, which is the last rows of `references`. Only a fold's model, which is never
   * saved, has `tableRows` in place of codes.
   */
  tensors: { references: Int8Array; labels: Int32Array; votes: Float32Array; tableRows?: Int32Array };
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

/** Where these meshes stand in their table of distances, if all are in one. */
export function tableRowsOf(meshes: Pick<Placed, 'tabled'>[]): TableRows | undefined {
  const places = meshes.flatMap(({ tabled }) => tabled ?? []);
  if (places.length === 0 || places.length < meshes.length) return undefined;
  return { table: places[0].table, rows: places.map(({ row }) => row) };
}

/** `leastSpread` is the squared distance that noise alone puts between two codes of a block. */
export async function fitReferences(
  { rows, blocks, leastSpread }: { rows: Int8Array[]; blocks: number[]; leastSpread: number },
  set: TrainingSet,
  executor: Executor,
): Promise<FittedReferences> {
  const { labels, classCount, groups } = set;
  const { order, distinctCount } = balancedOrder(set, seededRandom(set.seed));
  order.reverse();
  const tabled = tableRowsOf(pick(set.described, order));
  const codes = { ...stackCodes(pick(rows, order), blocks, executor.allocate), tabled };
  const first = order.length - Math.min(distinctCount, sampleSize(classCount));
  const sample = {
    ...(await pairDistances(sliceCodes(codes, [first, order.length]), leastSpread, executor)),
    labels: pick(labels, order.slice(first)),
    classCount,
    together: sharedGroups(pick(groups, order.slice(first))),
  };
  const { votes, ...novelty } = await fitNovelty(sample, executor);
  const tableRows = tabled && { tableRows: Int32Array.from(tabled.rows) };
  const tensors = { references: codes.data, labels: Int32Array.from(sample.labels), votes, ...tableRows };
  return { referenceSet: { settings: { blocks, novelty }, tensors }, order, codes, sample };
}

export function referenceCodes({ settings: { blocks }, tensors: { references, tableRows } }: ReferenceSet): Codes {
  return { data: references, rows: tableRows?.length ?? references.length / sum(blocks), blocks };
}

/** The queries' kernel with every reference, how strange each query is, and each block's distances to the sample. */
export function compareWith(
  referenceSet: ReferenceSet,
  queries: Codes,
  scales: number[],
): { kernel: Matrix; strangeness: number[]; toSample: Matrix[] } {
  const { labels, votes, tableRows } = referenceSet.tensors;
  const tabled = queries.tabled && tableRows && { ...queries.tabled, rows: Array.from(tableRows) };
  const codes = { ...referenceCodes(referenceSet), tabled };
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
  tabled?: TableRows,
): Promise<Result[]> {
  let state = given;
  if (rows.length > TILE_ROWS && given.tensors.references.buffer instanceof ArrayBuffer) {
    const references = new Int8Array(executor.allocate(given.tensors.references.length));
    references.set(given.tensors.references);
    state = { ...given, tensors: { ...given.tensors, references } };
  }
  const tasks = spans(rows.length, TILE_ROWS).map((span) => ({
    state,
    queries: {
      ...stackCodes(rows.slice(...span), given.settings.blocks),
      tabled: tabled && { ...tabled, rows: tabled.rows.slice(...span) },
    },
  }));
  return (await executor.map(task, tasks)).flat();
}
