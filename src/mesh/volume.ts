import type { Kernels } from '../kernels/kernels.js';
import type { CleanMesh } from './clean.js';
import type { Groups } from './components.js';
import { type LoadedMesh, loadMesh } from './loaded.js';

/** A cavity is looked for inside this many of the largest pieces. */
const OUTER_PIECES = 64;

/** Each piece's least x, y and z, and then its greatest. */
function boxesOf({ positions }: CleanMesh, { count, ofVertex }: Groups): Float32Array {
  const boxes = new Float32Array(6 * count).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity));
  for (let at = 0; at < positions.length; at++) {
    const side = 6 * ofVertex[Math.floor(at / 3)] + (at % 3);
    boxes[side] = Math.min(boxes[side], positions[at]);
    boxes[side + 3] = Math.max(boxes[side + 3], positions[at]);
  }
  return boxes;
}

/**
 * What a watertight mesh encloses, in its units cubed. `outwards` is the mesh with each piece wound outwards. A piece is
 * a cavity if it lies within a larger one's bounds and its file winds it the other way. Overlapping pieces each count whole.
 */
export function enclosedVolume(kernels: Kernels, mesh: CleanMesh, outwards: LoadedMesh, pieces: Groups): number {
  const volumesOf = ({ positions, indices, faces, unit }: LoadedMesh) => {
    const address = kernels.signedVolumes(positions, indices, faces, kernels.put(pieces.ofVertex), pieces.count);
    return kernels.view(Float64Array, address, pieces.count).map((volume) => volume * unit ** 3);
  };
  const volumes = volumesOf(outwards);
  if (pieces.count === 1) return volumes[0];
  const [given, boxes] = [volumesOf(loadMesh(kernels, mesh)), boxesOf(mesh, pieces)];
  const largestFirst = [...volumes.keys()].sort((a, b) => volumes[b] - volumes[a]);
  const holds = (outer: number, inner: number) =>
    [0, 1, 2].every(
      (axis) =>
        boxes[6 * outer + axis] < boxes[6 * inner + axis] && boxes[6 * outer + 3 + axis] > boxes[6 * inner + 3 + axis],
    );
  const outers = largestFirst.slice(0, OUTER_PIECES);
  for (const piece of largestFirst) {
    const around = outers.findLast((outer) => holds(outer, piece));
    if (around !== undefined && volumes[around] > 0 && given[around] * given[piece] < 0) volumes[piece] *= -1;
  }
  return volumes.reduce((total, volume) => total + volume);
}
