// A whole small kernel ridge regression, which tuning runs many times over.

import { sumOfLanes } from '../lanes';
import { array, View, zeros } from '../memory';
import { inverseCholesky } from './cholesky';
import { fillGaussian } from './distances';
import { multiplyTile } from './multiply';

/**
 * `distances` holds `blocks` matrices' addresses, of which the lower triangles are read. All rows are `size` long, a
 * multiple of four, and the first `count` are examples. Returns the diagonal of the kernel's inverse, and after it a
 * row of weights for each class. `factor` is given the address of U, where the inverse is U·Uᵀ.
 */
export function ridgeWeights(
  distances: View<usize>,
  scales: View<f32>,
  blocks: i32,
  size: i32,
  count: i32,
  ridge: f32,
  labels: View<i32>,
  targets: View<f32>,
  classCount: i32,
  factor: View<usize>,
): View<f32> {
  const classRows = (classCount + 1) & ~1;
  const result = zeros<f32>((1 + classRows) * size);
  const kernel = array<f32>(size * size);
  for (let row = 0; row < size; row++) {
    if (row < count) fillGaussian(distances, scales, blocks, row * size, row * size + row + 1, kernel);
    else kernel.from(row * size).fillBytes(0, size);
    kernel[row * size + row] = 1 + ridge;
  }

  // A class's targets times U are a sum of U's rows.
  const upper = inverseCholesky(kernel, size);
  factor[0] = changetype<usize>(upper);
  const sums = zeros<f32>(classRows * size);
  for (let row = 0; row < count; row++) {
    const sum = sums.from(labels[row] * size);
    const target = f32x4.splat(targets[labels[row]]);
    let squares = f32x4.splat(0);
    for (let column = row & ~3; column < size; column += 4) {
      const four = upper.vector(row * size + column);
      squares = f32x4.add(squares, f32x4.mul(four, four));
      sum.setVector(column, f32x4.add(sum.vector(column), f32x4.mul(four, target)));
    }
    result[row] = sumOfLanes(squares);
  }
  for (let row = 0; row < size; row += 4) {
    for (let label = 0; label < classRows; label += 2)
      multiplyTile<f32>(
        sums.from(label * size + row),
        upper.from(row * size + row),
        size,
        size - row,
        result.from((1 + label) * size + row),
        size,
        1,
      );
  }
  return result;
}
