import { splatAt } from '../lanes';
import { array, View } from '../memory';

/**
 * Gives Σ Wᵗ · seeds for t from 0 to `steps`, for four seeds at once: each row has four values side by side. Row r of
 * the sparse W has `columns` and `weights` from `starts[r]` to `starts[r + 1]`.
 */
export function diffuseFour(
  starts: View<i32>,
  columns: View<i32>,
  weights: View<f32>,
  rows: i32,
  seeds: View<f32>,
  steps: i32,
): View<f32> {
  let current = array<f32>(4 * rows);
  let next = array<f32>(4 * rows);
  for (let row = 0; row < rows; row++) current.setVector(4 * row, seeds.vector(4 * row));
  // Subnormal floats are slow, and adding and taking this rounds them to zero.
  const flush = f32x4.splat(1e-18);
  for (let step = 0; step < steps; step++) {
    for (let row = 0; row < rows; row++) {
      let total = seeds.vector(4 * row);
      for (let edge = starts[row], end = starts[row + 1]; edge < end; edge++)
        total = f32x4.add(total, f32x4.mul(splatAt(weights, edge), current.vector(4 * columns[edge])));
      next.setVector(4 * row, f32x4.sub(f32x4.add(total, flush), flush));
    }
    const spare = current;
    current = next;
    next = spare;
  }
  return current;
}
