// Tells which unnamed shapes belong with some that were found by name.
import { range } from '../base/arrays.js';
import { inverseFactor } from '../learn/cholesky.js';
import { createMatrix, type Matrix, pickRows, product, transposed } from '../learn/matrix.js';

/** Less trusts each name more. */
const RIDGE = 0.5;

/**
 * A ridge regression over unit `embeddings`. It gives each row about 1 if it is like those in `found`, and about 0 if it
 * is like the `others`, which lie near them but are named otherwise, or like neither.
 */
export function membership(embeddings: Matrix, found: number[], others: number[]): Float32Array {
  const known = pickRows(embeddings, [...found, ...others]);
  const system = product(known, known);
  for (const row of range(known.rows)) system.data[row * system.stride + row] += RIDGE;
  const factor = inverseFactor(system);
  const targets = createMatrix(1, known.rows);
  targets.data.fill(1, 0, found.length);
  const weights = product(product(targets, transposed(factor)), factor);
  return product(product(weights, transposed(known)), embeddings).data;
}
