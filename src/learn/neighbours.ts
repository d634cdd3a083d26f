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
    let place = Math.min(best.length, count - 1);
    for (; place > 0 && values[best[place - 1]] < values[row]; place--) best[place] = best[place - 1];
    best[place] = row;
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
 * to them, and theirs to each other as the rows of a lower triangle, end to end. A blend of a class's variations is near
 * that flat, even when it is far from each example. `between` is overwritten.
 */
export function hullDistance(toPoints: number[], between: number[]): number {
  // The least of wᵀ·G·w over weights that sum to 1 is 1 / (1ᵀ·G⁻¹·1). With G = L·Lᵀ that is 1 / |L⁻¹·1|². The matrix
  // is too small to be worth a kernel.
  const solved: number[] = [];
  let total = 0;
  for (let i = 0, row = 0; i < toPoints.length; row += ++i) {
    let rest = 1;
    for (let j = 0, above = 0; j <= i; above += ++j) {
      let value = (toPoints[i] + toPoints[j] - between[row + j]) / 2 + (i === j ? HULL_RIDGE : 0);
      for (let k = 0; k < j; k++) value -= between[row + k] * between[above + k];
      between[row + j] = i === j ? Math.sqrt(Math.max(value, LEAST_PIVOT)) : value / between[above + j];
      if (j < i) rest -= between[row + j] * solved[j];
    }
    solved.push(rest / between[row + i]);
    total += solved[i] * solved[i];
  }
  return 1 / total;
}
