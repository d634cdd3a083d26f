export interface Near {
  reference: number;
  /** 1 for equal codes, and 1/e for an average pair. */
  similarity: number;
}

const NEAREST_COUNT = 3;
/** Keeps near copies among a hull's points from spanning a direction; as a share of an average pair's distance. */
const HULL_RIDGE = 0.02;
const LEAST_PIVOT = 1e-6;

/** The `count` rows with the highest values, among those that `accepts` lets through, best first. */
export function highest(values: Float32Array, count: number, accepts = (_row: number) => true): number[] {
  const best: number[] = [];
  for (let row = 0; row < values.length; row++) {
    if ((best.length === count && values[row] <= values[best[count - 1]]) || !accepts(row)) continue;
    best.splice(best.findLastIndex((other) => values[other] >= values[row]) + 1, 0, row);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/** The nearest references, from a row of a kernel whose average pair has the value exp(−sharpness). */
export function nearestOf(kernelRow: Float32Array, sharpness: number): Near[] {
  return highest(kernelRow, NEAREST_COUNT).map((reference) => ({
    reference,
    similarity: Math.min(1, kernelRow[reference] ** (1 / sharpness)),
  }));
}

/**
 * A query's squared distance to the flat through some points (Vincent and Bengio 2001), from its squared distances
 * to them and theirs to each other. A blend of a class's variations is near that flat, even when it is far from each
 * example.
 */
export function hullDistance(toPoints: number[], between: (i: number, j: number) => number): number {
  const count = toPoints.length;
  // The least of wᵀ·G·w over weights that sum to 1 is 1 / (1ᵀ·G⁻¹·1). With G = L·Lᵀ that is 1 / |L⁻¹·1|², and L⁻¹·1
  // is what a further row of ones becomes. The matrix is too small to be worth a kernel.
  const factor: number[] = [];
  let total = 0;
  for (let i = 0; i <= count; i++) {
    for (let j = 0; j < count; j++) {
      let value = 0;
      if (j <= i) {
        value = i === count ? 1 : (toPoints[i] + toPoints[j] - between(i, j)) / 2 + (i === j ? HULL_RIDGE : 0);
        for (let k = 0; k < j; k++) value -= factor[i * count + k] * factor[j * count + k];
        value = i === j ? Math.sqrt(Math.max(value, LEAST_PIVOT)) : value / factor[j * count + j];
      }
      factor.push(value);
      if (i === count) total += value * value;
    }
  }
  return 1 / total;
}
