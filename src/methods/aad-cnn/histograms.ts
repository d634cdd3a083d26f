// Section 3.2 of Low's paper: what the network is shown.
import { pick, product, spans } from '../../base/arrays.js';
import type { Random } from '../../base/random.js';
import type { NetworkSpec, Weights } from '../../learn/network/architecture.js';
import type { TrainingBatch } from '../../learn/network/optimiser.js';
import { apartFrom, distinctCounts, drawDistinct, type GroupedLabels } from '../../learn/sampling.js';

/** The reference set compares histograms on this coarser grid, where sampling noise is small. */
const CODE_BINS = [32, 8];
/** The root of the fullest cell's share is seldom above a third. */
const CODE_SCALE = 384;
export const CODE_LENGTH = product(CODE_BINS);

/** A class of fewer meshes has none to spare for validation. */
const LEAST_TO_SPARE = 4;
/** Below this share of its mean, a bin's deviation is rounding. */
const CONSTANT = 1e-6;

/** A mesh's own histogram, without its stretched copies. */
export function ownHistogram(values: Float32Array, { bins }: NetworkSpec): Float32Array {
  return values.subarray(0, product(bins));
}

/** A mesh, its copies and their stretched histograms are on one side. Only training sees the stretched ones. */
export function splitForValidation(
  values: Float32Array[],
  set: GroupedLabels,
  spec: NetworkSpec,
  share: number,
  random: Random,
) {
  const { labels, groups } = set;
  const counts = distinctCounts(set);
  const spared = (label: number) =>
    share > 0 && counts[label] >= LEAST_TO_SPARE ? Math.max(1, Math.round(share * counts[label])) : 0;
  // A class too small to spare a mesh does not lose one for being a copy of another class's.
  const needed = new Set(groups.filter((_, row) => spared(labels[row]) === 0));
  const rows = drawDistinct(set, spared, random).filter((row) => !needed.has(groups[row]));
  const training: TrainingBatch = { histograms: [], labels: [] };
  for (const row of apartFrom(rows, groups)) {
    for (const span of spans(values[row].length, product(spec.bins))) {
      training.histograms.push(values[row].subarray(...span));
      training.labels.push(labels[row]);
    }
  }
  const validation: TrainingBatch = {
    histograms: rows.map((row) => ownHistogram(values[row], spec)),
    labels: pick(labels, rows),
  };
  return { training, validation, rows };
}

/** What gives each bin a mean of 0 and a deviation of 1 over these histograms. A constant bin is always 0. */
export function standardisation(histograms: Float32Array[], roots: boolean): Weights {
  const { length } = histograms[0];
  const [means, squares] = [new Float64Array(length), new Float64Array(length)];
  for (const [row, histogram] of histograms.entries()) {
    for (let bin = 0; bin < length; bin++) {
      const offset = (roots ? Math.sqrt(histogram[bin]) : histogram[bin]) - means[bin];
      means[bin] += offset / (row + 1);
      squares[bin] += (offset * offset * row) / (row + 1);
    }
  }
  const scales = squares.map((total, bin) => {
    const deviation = Math.sqrt(total / histograms.length);
    return deviation > CONSTANT * means[bin] ? 1 / deviation : 0;
  });
  return { 'input.mean': Float32Array.from(means), 'input.scale': Float32Array.from(scales) };
}

export function histogramCodes(values: Float32Array, { bins: [rows, columns] }: NetworkSpec): Int8Array {
  const shares = new Float32Array(CODE_LENGTH);
  for (let row = 0; row < rows; row++) {
    const start = CODE_BINS[1] * Math.floor((row * CODE_BINS[0]) / rows);
    for (let column = 0; column < columns; column++)
      shares[start + Math.floor((column * CODE_BINS[1]) / columns)] += values[row * columns + column];
  }
  return new Int8Array(shares.map((share) => Math.min(127, Math.round(CODE_SCALE * Math.sqrt(share)))));
}
