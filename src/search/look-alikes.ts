// Tells which unnamed shapes belong with some that were found by name.
import { range } from '../base/arrays.js';
import { inverseFactor } from '../learn/cholesky.js';
import { createMatrix, type Matrix, pickRows, product, transposed } from '../learn/matrix.js';

/** Less trusts each name more. */
const RIDGE = 1;

/**
 * A ridge regression over unit `embeddings`, whose first `foundCount` rows were found, and whose next rows, up to
 * `knownCount`, lie near them but are named otherwise. It gives each further row about 1 if it is like the first, and
 * about 0 if it is like the second or like neither.
 */
export function membership(embeddings: Matrix, foundCount: number, knownCount: number): Float32Array {
  const rows = range(embeddings.rows);
  const [known, unknown] = [rows.slice(0, knownCount), rows.slice(knownCount)].map((some) =>
    pickRows(embeddings, some),
  );
  const system = product(known, known);
  for (const row of range(known.rows)) system.data[row * system.stride + row] += RIDGE;
  const factor = inverseFactor(system);
  const targets = createMatrix(1, known.rows);
  targets.data.fill(1, 0, foundCount);
  const weights = product(product(targets, transposed(factor)), factor);
  return product(product(weights, transposed(known)), unknown).data;
}
