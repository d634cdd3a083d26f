// Distances that are worked out once and looked up after that. Each is of two codes alone, so the folds of an
// evaluation can share them without one learning anything from another.
import type { Address, Kernels } from '../kernels/kernels.js';
import { type Matrix, matrixAt, padded } from './matrix.js';

/** For each block, the squared distances between all pairs of some codes. */
export type DistanceTable = Matrix[];

/** Where some codes stand in a table. */
export interface TableRows {
  table: DistanceTable;
  rows: number[];
}

function gather(source: Float32Array, from: number, columns: Int32Array, target: Float32Array, to: number): void {
  for (let place = 0; place < columns.length; place++) target[to + place] = source[from + columns[place]];
}

/** For each block, a padded matrix of the distances from each of the first rows to each of the second. */
export function lookUp(kernels: Kernels, { table, rows }: TableRows, others: TableRows): Address[] {
  const columns = Int32Array.from(others.rows);
  return table.map((distances) => {
    const address = kernels.allocate(4 * padded(rows.length) * padded(columns.length));
    const { data, stride } = matrixAt(kernels, address, rows.length, columns.length);
    for (let row = 0; row < rows.length; row++)
      gather(distances.data, rows[row] * distances.stride, columns, data, row * stride);
    return address;
  });
}
