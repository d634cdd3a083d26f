// glTF 2.0, section 3.7.2.2: a mesh is shown with its morph targets added at the node's weights, or else at the mesh's.
import type { Accessor, Primitive } from '@gltf-transform/core';

/** The same array if no weight moves it. `numbersOf` decodes an accessor. */
export function morphed(
  primitive: Primitive,
  rest: ArrayLike<number>,
  weights: number[],
  numbersOf: (accessor: Accessor) => ArrayLike<number>,
): ArrayLike<number> {
  let positions: Float64Array | undefined;
  for (const [index, target] of primitive.listTargets().entries()) {
    const accessor = target.getAttribute('POSITION');
    if (!accessor || !weights[index]) continue;
    const offsets = numbersOf(accessor);
    positions ??= Float64Array.from(rest);
    for (let at = 0; at < Math.min(offsets.length, positions.length); at++)
      positions[at] += weights[index] * offsets[at];
  }
  return positions ?? rest;
}
