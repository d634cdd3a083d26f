// Lays one mesh on its copy, and measures where they part.
import { withKernels } from '../kernels/kernels.js';
import { type CleanMesh, cleanMesh } from '../mesh/clean.js';
import { paintable } from '../mesh/display.js';
import type { Mesh } from '../mesh/mesh.js';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { transformMesh } from '../mesh/transform.js';
import { Surface } from './surface.js';

/** `nearestPoints` gives three vectors of four numbers for each point, and the offset is the second. */
const NEAREST_STRIDE = 12;
const OFFSET = 4;

function scaleAndShift(scale: number, shift: number[]): Placement {
  return [...IDENTITY.slice(0, 12).map((value) => scale * value), ...shift, 1];
}

/** Each vertex's distance from the other mesh, as a share of that one's diagonal. The two have one origin. */
function gapsTo(other: CleanMesh, { positions }: Mesh): Float32Array {
  const { tree, diagonal } = new Surface(other);
  const { centroid, radius } = other.moments;
  const placement = scaleAndShift(
    1 / radius,
    centroid.map((value) => -value / radius),
  );
  return withKernels((kernels) => {
    const count = positions.length / 3;
    const address = kernels.nearestPoints(
      kernels.put(tree),
      kernels.put(positions),
      count,
      kernels.put(Float32Array.from(placement)),
    );
    const nearest = kernels.view(Float32Array, address, NEAREST_STRIDE * count);
    return new Float32Array(count).map((_, vertex) => {
      const at = NEAREST_STRIDE * vertex + OFFSET;
      return Math.hypot(nearest[at], nearest[at + 1], nearest[at + 2]) / diagonal;
    });
  });
}

/** Both meshes where the copy is, the original first. `transform` is their `Relation`'s. */
export function overlay(original: Mesh, copy: CleanMesh, transform: Placement) {
  const placement = compose(
    scaleAndShift(
      1,
      copy.origin.map((value) => -value),
    ),
    compose(transform, scaleAndShift(1, original.origin)),
  );
  const turned = transformMesh(
    original,
    [0, 4, 8, 1, 5, 9, 2, 6, 10].map((at) => placement[at]),
  );
  const moved = cleanMesh({
    ...copy,
    indices: turned.indices,
    positions: turned.positions.map((value, at) => value + placement[12 + (at % 3)]),
  });
  return Promise.all(
    [
      [moved, copy],
      [copy, moved],
    ].map(async ([own, other]) => {
      const mesh = await paintable(own);
      return { mesh, gaps: gapsTo(other, mesh) };
    }),
  );
}
