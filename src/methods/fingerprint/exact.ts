// The fit that keeps every training mesh.

import { pick } from '../../base/arrays.js';
import type { Executor } from '../../base/executor.js';
import { readValues } from '../../descriptors/descriptors.js';
import { blockLengths, type FingerprintSettings, modelSteps } from '../../descriptors/fingerprint.js';
import { fillKernel, stackCodes, tabulate, thinned } from '../../learn/codes.js';
import { type DistanceTable, rowNumberBlocks, rowNumberCodes } from '../../learn/distance-table.js';
import { toArrays } from '../../learn/matrix.js';
import { ridgeSystem, solveRidge, solveSmallRidge } from '../../learn/ridge.js';
import { tuneKernel } from '../../learn/ridge-tuning.js';
import { sharedGroups } from '../../learn/sampling.js';
import type { Fitted, Placed, TrainingSet } from '../method.js';
import { fitReferences } from '../references.js';

import type { State } from './scores.js';
import { fitStrangers, isSmallSample } from './strangers.js';

/** About the squared distance between a block's codes for two samplings of one shape. */
const SAMPLING_NOISE = 4000;

type DescribedSet = Pick<TrainingSet, 'recipe' | 'described'>;

type Layout = Pick<State['settings'], 'blocks' | 'steps' | 'table'>;

/** Either all the meshes of a set are in a table of distances, or none is. */
function layoutOf({ recipe, described }: DescribedSet): Layout {
  const table = described[0].tabled?.table;
  if (table) return { blocks: rowNumberBlocks(table), table };
  const steps = modelSteps(recipe.settings as FingerprintSettings);
  const lengths = blockLengths(recipe.settings as FingerprintSettings);
  return { blocks: lengths.map((length, block) => length / steps[block]), steps };
}

/** What a model compares a mesh by. */
export function modelCodes(mesh: Placed, layout: Layout): Int8Array {
  return mesh.tabled ? rowNumberCodes(mesh.tabled.row) : thinned(readValues(mesh) as Int8Array, layout);
}

export function fingerprintsOf(set: DescribedSet, rows?: number[]): Int8Array[] {
  const layout = layoutOf(set);
  return (rows ? pick(set.described, rows) : set.described).map((mesh) => modelCodes(mesh, layout));
}

export function tabulateFingerprints(set: DescribedSet, executor: Executor): Promise<DistanceTable> {
  return tabulate(stackCodes(fingerprintsOf(set), layoutOf(set).blocks, executor.allocate), executor);
}

export async function fitExactly(set: TrainingSet, executor: Executor): Promise<Fitted<State>> {
  const { classCount } = set;
  const { blocks, steps, table } = layoutOf(set);
  const { referenceSet, order, codes, sample } = await fitReferences(
    { rows: fingerprintsOf(set), blocks, table, leastSpread: SAMPLING_NOISE },
    set,
    executor,
  );
  const tuned = await tuneKernel(sample, order.length, executor);
  const { scales, ridge } = tuned;

  const sampled = order.slice(-sample.labels.length);
  const solveSample = () => {
    const { weights, heldOut } = solveSmallRidge({ ...sample, scales, ridge });
    return { weights, heldOutScores: toArrays(heldOut) };
  };
  const solveAll = async () => {
    const kernel = ridgeSystem(order.length, classCount, executor);
    await fillKernel(kernel, codes, scales, executor);
    const problem = { labels: pick(set.labels, order), classCount, ridge, heldOutCount: sampled.length };
    const solution = await solveRidge(kernel, problem, executor);
    // This fit leaves out one row at a time, and a row's copies would give it away. The sample's fit has none of them.
    const copied = new Set(sharedGroups(set.groups).flat());
    if (!sampled.some((row) => copied.has(row))) return solution;
    const heldOutScores = solveSample().heldOutScores.map((scores, place) =>
      copied.has(sampled[place]) ? scores : solution.heldOutScores[place],
    );
    return { ...solution, heldOutScores };
  };
  const { weights, heldOutScores } = sampled.length < order.length ? await solveAll() : solveSample();
  const describedAt = (row: number) => ({ ...set.described[row], values: readValues(set.described[row]) });
  const strangers = isSmallSample(sampled.length) && fitStrangers(sampled.map(describedAt), sample.labels, classCount);
  return {
    learned: {
      settings: { ...referenceSet.settings, ...tuned, steps },
      tensors: { ...referenceSet.tensors, weights: weights.data, ...strangers },
    },
    references: order,
    heldOut: sampled.map((row, place) => ({ row, scores: heldOutScores[place] })),
  };
}
