import { product, sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { type NetworkSpec, planOf, weightShapes } from './architecture.js';

// Fitted to the peaks that bench/steps.js measures, with a margin.
const BASE_BYTES = 0.4e9;
const BYTES_A_WEIGHT = 46;
const BYTES_AN_ACTIVATION = 24;
/** A checkpoint holds 12 bytes for each, and must stay below 2 GB. */
const MAX_WEIGHTS = 175e6;

function costs(spec: NetworkSpec): { weights: number; fixed: number; aSample: number } {
  const weights = sum(Object.values(weightShapes(spec)).map(product));
  const activations = sum(planOf(spec).convolutions.map(({ outputs, height, width }) => outputs * height * width));
  return { weights, fixed: BASE_BYTES + BYTES_A_WEIGHT * weights, aSample: BYTES_AN_ACTIVATION * activations };
}

function trainingBytes(spec: NetworkSpec, batchSize: number): number {
  const { fixed, aSample } = costs(spec);
  return fixed + batchSize * aSample;
}

/** Refuses a training that would not fit, and names a batch size that would. */
export function checkMemory(spec: NetworkSpec, batchSize: number, availableBytes: number): void {
  const { weights, fixed, aSample } = costs(spec);
  const smaller = 'choose a smaller network or fewer bins';
  if (weights > MAX_WEIGHTS) {
    throw new MeshkindError(
      'TOO_LARGE',
      `the network has ${Math.round(weights / 1e6)} million weights, past the limit of ${MAX_WEIGHTS / 1e6} million; ${smaller}`,
    );
  }
  const needed = trainingBytes(spec, batchSize);
  if (needed <= availableBytes) return;
  const fitting = 2 ** Math.floor(Math.log2((availableBytes - fixed) / aSample));
  const [wanted, free] = [needed, availableBytes].map((bytes) => `${(bytes / 1e9).toFixed(1)} GB`);
  const advice = fitting >= 2 ? `a batch size of ${fitting} would fit` : `no batch size would fit, so ${smaller}`;
  throw new MeshkindError(
    'TOO_LARGE',
    `training at batch size ${batchSize} needs about ${wanted} of memory, and ${free} is free; ${advice}`,
  );
}
