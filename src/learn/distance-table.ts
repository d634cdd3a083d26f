// Distances that are worked out once and looked up after that. Each is of two codes alone, so the folds of an
// evaluation can share them without one learning anything from another.
import type { Address, Kernels } from '../kernels/kernels.js';
import { type Matrix, matrixAt, padded, rowOf } from './matrix.js';

/** For each block, the squared distances between all pairs of some codes. */
export type DistanceTable = Matrix[];

/** With a table, the number of a row in it stands in for the row's codes. */
export function rowNumberCodes(row: number): Int8Array {
  return new Int8Array(Int32Array.of(row).buffer);
}

/** The number fills the first block, and leaves the others empty. */
export function rowNumberBlocks(table: DistanceTable): number[] {
  return table.map((_, block) => (block === 0 ? Int32Array.BYTES_PER_ELEMENT : 0));
}

/** From this many entries on, copying a whole row into the cache is quicker than fetching each from memory. */
const MANY_COLUMNS = 128;

function gather(source: Float32Array, columns: Int32Array, target: Float32Array, start: number): void {
  for (let place = 0; place < columns.length; place++) target[start + place] = source[columns[place]];
}

/** For each block, a padded matrix of the distances from each row that `from` numbers to each that `to` does. */
export function lookUp(kernels: Kernels, table: DistanceTable, from: Int8Array, to: Int8Array): Address[] {
  const [rows, columns] = [from, to].map((codes) => new Int32Array(codes.slice().buffer));
  const copy = columns.length >= MANY_COLUMNS && new Float32Array(table[0].columns);
  return table.map((distances) => {
    const address = kernels.allocate(4 * padded(rows.length) * padded(columns.length));
    const { data, stride } = matrixAt(kernels, address, rows.length, columns.length);
    for (let place = 0; place < rows.length; place++) {
      const row = rowOf(distances, rows[place]);
      if (copy) copy.set(row);
      gather(copy || row, columns, data, place * stride);
    }
    return address;
  });
}
